"""Result tables become files, or rows on the screen."""
