"""What each verb answers. These mirror the JSON."""
