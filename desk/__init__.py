"""The author's desk: starting, checking, explaining and trying out a variant."""
