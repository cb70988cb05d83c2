"""Write a card game's house rules as a text file, play it, and see what each rule changes."""
