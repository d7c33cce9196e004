"""Keeps the index equal to the disk, and hands out snapshots of it."""
