"""From the sources of the book to a site: profiles, papermill, jupyter-book."""
