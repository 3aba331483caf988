"""What the service and the app share: the guard, answers to errors, styles and wording."""
