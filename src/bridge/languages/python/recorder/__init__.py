"""What `record` loads into each Python process of the user's command.

It runs in the user's interpreter, from Python 3.9 on, so it imports only the standard library. Tests
mock that library, so what is called while they run is bound beforehand, and nothing is ever patched.
"""
