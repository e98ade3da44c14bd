"""Wagtail and Django's own admin, with a page type for stories and 461 users."""

import shutil
import sqlite3
from contextlib import closing
from typing import Any

from .app import HOST, PASSWORD, USER, App, Command

_MODELS = """\
from django.db import models
from wagtail import blocks, fields
from wagtail.models import Page


class HomePage(Page):
    pass


class Story(Page):
    day = models.DateField()
    text = fields.RichTextField()
    photo = models.ForeignKey("wagtailimages.Image", models.SET_NULL, null=True, blank=True, related_name="+")
    asides = fields.StreamField([("caption", blocks.CharBlock()), ("note", blocks.TextBlock())], blank=True)
    content_panels = [*Page.content_panels, "day", "text", "photo", "asides"]
"""
_TEMPLATE = "{% load wagtailcore_tags %}<h1>{{ page.title }}</h1>{{ page.text|richtext }}{{ page.asides }}"
_SETTINGS = """\
from .dev import *

WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
WAGTAILEMBEDS_FINDERS = []
WAGTAILADMIN_BASE_URL = {url!r}
"""
_CONTENT = """\
import io
from django.contrib.auth.models import User
from django.core.files.images import ImageFile
from home.models import HomePage, Story
from PIL.Image import new
from wagtail.images.models import Image
from wagtail.models import Site

Site.objects.update(hostname={host!r}, port={port})
User.objects.create_superuser({user!r}, "{user}@example.test", {password!r})
User.objects.bulk_create(User(username=f"reader{{n}}", last_name=f"Row {{n % 40}}", is_staff=n % 3 == 0) for n in range(460))
for title in ("First frost", "Open day", "New roof"):
    HomePage.objects.get().add_child(instance=Story(title=title, day="2026-02-09", text="<p>More soon.</p>"))
for title, color in (("Barn", "brown"), ("Meadow", "green")):
    new("RGB", (320, 240), color).save(png := io.BytesIO(), "PNG")
    Image.objects.create(title=title, file=ImageFile(png, f"{{title}}.png"))
"""  # noqa: E501


class Wagtail(App):
    name = "wagtail"
    landmark = "Documents"
    pages = (
        *("/admin/", "/admin/pages/3/", "/admin/pages/4/edit/", "/admin/pages/add/home/story/3/", "/admin/users/"),
        *("/django-admin/auth/user/?q=reader", "/django-admin/auth/group/1/change/"),
    )
    login_form = ("admin/login/", "css=#id_username")

    async def install(self) -> None:
        await self.install_from_pip("wagtail")

    async def configure(self) -> Command:
        await self.run(self.home / "bin/wagtail", "start", "news", ".")
        self.write("home/models.py", _MODELS)
        self.write("home/templates/home/story.html", _TEMPLATE)
        self.write("news/settings/loopback.py", _SETTINGS.format(url=self.url("")))
        content = _CONTENT.format(host=HOST, port=self.port, user=USER, password=PASSWORD)
        for arguments in (["makemigrations"], ["migrate"], ["shell", "--command", content]):
            await self.run(*self._manage(*arguments))
        shutil.copy(self.data / "db.sqlite3", self.data / "first.sqlite3")
        return self._manage("runserver", "--noreload", f"{HOST}:{self.port}")

    async def reset(self) -> None:
        sessions = self.query("SELECT * FROM django_session")
        with closing(self._connect("first")) as first, closing(self._connect("db")) as live:
            first.backup(live)
            live.executemany("INSERT INTO django_session VALUES (?, ?, ?)", sessions)

    def query(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        with closing(self._connect("db")) as database:
            return database.execute(sql, values).fetchall()

    def _connect(self, name: str) -> sqlite3.Connection:
        return sqlite3.connect(self.data / f"{name}.sqlite3", autocommit=True)

    def _manage(self, *arguments: str) -> Command:
        return [self.home / "bin/python", "manage.py", *arguments, "--settings=news.settings.loopback"]
