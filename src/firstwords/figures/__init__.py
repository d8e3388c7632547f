"""Tables in, matplotlib figures and page elements out."""
