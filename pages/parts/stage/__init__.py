"""What is drawn or animated in the browser: figures, the diagram, the grid and the player."""
