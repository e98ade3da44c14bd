"""Five real web apps, each installed once and then started with fresh data on loopback."""

from .app import App
from .gitea import Gitea
from .jupyterlab import JupyterLab
from .nodered import NodeRed
from .streamlit import Streamlit
from .wagtail import Wagtail

APPS: dict[str, type[App]] = {app.name: app for app in (Gitea, JupyterLab, NodeRed, Streamlit, Wagtail)}
