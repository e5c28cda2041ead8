"""One module for each kind of page, with the forms that it posts."""
