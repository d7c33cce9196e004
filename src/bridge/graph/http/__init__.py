"""Routes, the requests that go to them, and the edges that those make."""
