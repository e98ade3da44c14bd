"""Whole jobs on the five apps. docs/jobs.md has the method."""

from . import collecting, gitea, jupyterlab, nodered, streamlit, wagtail
from .job import Job

JOBS: dict[str, list[type[Job]]] = {
    "gitea": [*gitea.JOBS, collecting.Issues],
    "jupyterlab": jupyterlab.JOBS,
    "nodered": nodered.JOBS,
    "streamlit": [*streamlit.JOBS, collecting.Ledger],
    "wagtail": [*wagtail.JOBS, collecting.Users],
}
