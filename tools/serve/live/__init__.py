"""The live view: a page where a person watches the browser, and can take it over."""
