"""Other programs' replays. Each reader returns an EventLog of mouse events, and playing that back gives the moves."""
