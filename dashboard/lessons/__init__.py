"""The lessons: their text in Markdown, and a function each that works it out with the real engine."""
