"""The Python class and the index module agree. No browser is needed."""

import inspect
import re

from tabwire.cdp.injected.linker import linked
from tabwire.cdp.injected.scripts import CALL_MANY, Scripts

METHODS = {name: method for name, method in inspect.getmembers(Scripts) if not name.startswith("_")}


class Recorder:
    """A channel that notes the entry point and the arguments of the last call."""

    def call_nowait(self, name, *args):
        self.name, self.args = name, args

    def call(self, _kind, name, *args):
        self.call_nowait(name, *args)

    call_on_nodes = call_for_nodes = call_nowait


def sent_by(method):
    channel = Recorder()
    method(Scripts(channel, 7), *list(inspect.signature(method).parameters)[1:])
    return channel


def test_each_entry_point_has_one_method_of_its_name():
    exported = re.findall(r"return \{ (.*) \};", linked("index.js"))[-1].split(", ")
    called = {name: sent_by(method).name for name, method in METHODS.items()}
    assert sorted([*called.values(), *re.findall(r"this\.(\w+)\(", CALL_MANY)]) == sorted(exported)
    for method, entry in called.items():
        assert re.sub(r"[A-Z]", r"_\g<0>", entry).lower() == method


def test_each_method_sends_as_many_arguments_as_its_entry_point_takes():
    sent = {each.name: len(each.args) for each in map(sent_by, METHODS.values())}
    lists = dict(
        re.findall(
            r"^(?:const|(?:async )?function) (\w+)(?: = (?:async )?)?\((.*?)\)",
            linked("index.js"),
            re.MULTILINE | re.DOTALL,
        )
    )
    taken = {name: len(re.findall(r"\{.*?\}|\w+", lists[name], re.DOTALL)) for name in sent}
    assert sent == taken | {"changes": 0}  # Only `activity` gives its optional argument.
