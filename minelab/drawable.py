"""Lets a value draw itself, without loading Matplotlib until it is asked to."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Drawable:
    __slots__ = ()

    def draw(self, **options: Any) -> "Figure":
        """The picture that a notebook shows. The options are those of this type's view."""
        from minelab import views

        return views.draw(self, **options)

    def _repr_png_(self) -> bytes:
        from minelab import views

        return views.png(self.draw())
