"""The roots as they are on disk: their files, the ignore rules, and how files are saved."""
