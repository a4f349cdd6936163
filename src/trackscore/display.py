"""How a prompt or a notebook shows our objects. This is the one place below `render` that calls on it."""


class Displayed:
    """`render` is imported on first use: it imports the classes that it shows, and scoring does not need it."""

    def __repr__(self) -> str:
        from trackscore.render.display import text_of

        return text_of(self._displayed())

    def _repr_html_(self) -> str:
        from trackscore.render.display import html_of

        return html_of(self._displayed())

    def _displayed(self) -> object:
        """What the renderer is handed."""
        return self
