"""Plans tournaments, plays them and stores the results."""
