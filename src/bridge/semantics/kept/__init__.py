"""Results that outlast their query, each for as long as all that it read stays the same."""
