"""The tools, one module for each group. Importing this package registers them all."""

from . import acting, images, navigating, scripting, seeing, steps, tabs

__all__ = ["acting", "images", "navigating", "scripting", "seeing", "steps", "tabs"]
