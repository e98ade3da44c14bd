import json
import uuid
from pathlib import Path

import pytest
from harness.agent import connect
from harness.traffic import Recorder, saved_path

HELPERS = """<script>
const done = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result); request.onerror = () => reject(request.error) });
const openDb = (name, version, build) =>
  done(Object.assign(indexedDB.open(name, version), { onupgradeneeded: (event) => build(event.target.result) }));
const all = async (name, store) => {
  const db = await openDb(name); const values = await done(db.transaction(store).objectStore(store).getAll());
  db.close(); return values };
</script>"""


@pytest.fixture
async def fresh(agent, site):
    """Start a throwaway session, on a page with helpers for IndexedDB."""
    names, page = [], site.page(HELPERS)

    async def start():
        names.append(uuid.uuid4().hex[:8])
        await agent.session(action="start", name=names[-1])
        await agent.navigate(url=page)

    await start()
    yield start
    for name in names:
        await agent.session(action="close", name=name)


async def load(agent, state):
    (agent.home / "output").mkdir(exist_ok=True)
    (agent.home / "output/given.json").write_text(json.dumps(state))
    return await agent.session(action="load_state", path="given.json")


def with_databases(site, *databases):
    return {"cookies": [], "origins": [{"origin": site.url(""), "localStorage": [], "indexedDB": databases}]}


async def test_the_path_holds_the_newest_state(agent, site, fresh):
    server = Recorder(site)
    for login in ("old", "new"):
        await agent.storage(action="set", name="sid", value=login)
        reply = await agent.session(action="save_state", path="twice.json")
    former = Path(reply.partition("kept as ")[2])
    assert (saved_path(reply).name, former.name) == ("twice.json", "twice (1).json")
    assert former.stat().st_mode == saved_path(reply).stat().st_mode
    await fresh()
    for path in ("twice.json", former.name):
        await agent.session(action="load_state", path=path)
        await agent.navigate(url=server.url)
    assert [each.cookie for each in server.requests] == ["sid=new", "sid=old"]

    (notes := agent.home / "output/notes.json").write_text('{"mine": 1}')
    assert saved_path(await agent.session(action="save_state", path=notes.name)).name == "notes (1).json"
    assert notes.read_text() == '{"mine": 1}'


async def test_indexeddb_moves_to_another_session(agent, fresh):
    await agent.js(r"""localStorage.packed = 'a\ud800';
        const odd = { when: new Date(5), bytes: new Uint16Array([1, 300]), big: 7n, none: undefined, zero: -0,
          nan: NaN, map: new Map([[1, new Set(['s'])]]), pattern: /a/g, half: '\ud800', buffer: new ArrayBuffer(2) };
        odd.self = odd;
        (await openDb('auth', 3, (db) => {
          const users = db.createObjectStore('users', { keyPath: ['org', 'id'] });
          users.createIndex('tags', 'tags', { multiEntry: true });
          users.put({ org: 'x', id: 1, tags: ['a', 'b'] });
          const loose = db.createObjectStore('loose', { autoIncrement: true });
          loose.put(null); loose.put(odd, new Date(9));
        })).close(); 1""")
    reply = await agent.session(action="save_state")
    assert "Not saved" not in reply
    (database,) = json.loads(saved_path(reply).read_text())["origins"][0]["indexedDB"]
    loose, users = database["stores"]
    assert users == {
        "name": "users",
        "autoIncrement": False,
        "keyPathArray": ["org", "id"],
        "records": [{"value": {"org": "x", "id": 1, "tags": ["a", "b"]}}],
        "indexes": [{"name": "tags", "keyPath": "tags", "multiEntry": True, "unique": False}],
    }
    assert loose["records"][0] == {"key": 1, "value": None}
    assert loose["records"][1]["keyEncoded"] == {"d": "1970-01-01T00:00:00.009Z"}

    await fresh()
    for _ in range(2):  # The second time, the database is there.
        assert "except" not in await agent.session(action="load_state", path=str(saved_path(reply)))
    checks = await agent.js(r"""const [nothing, o, ...more] = await all('auth', 'loose'), db = await openDb('auth');
        [db.version === 3, nothing === null, !more.length, +o.when === 5, o.bytes[1] === 300, o.big === 7n, 'none' in o,
         Object.is(o.zero, -0), Object.is(o.nan, NaN), o.map.get(1).has('s'), o.pattern.global, o.half === '\ud800',
         o.buffer.byteLength === 2, o.self === o, localStorage.packed === 'a\ud800',
         (await done(db.transaction('users').objectStore('users').index('tags').get('b'))).id === 1]""")
    assert checks == [True] * 16


async def test_playwrights_compact_encoding_loads(agent, site, fresh):
    records = [{"key": "k", "valueEncoded": ["o", "list", ["a", {"v": "null"}, 2], "again", {"ref": 2}]}]
    await load(agent, with_databases(site, {"name": "d", "version": 1, "stores": [{"name": "s", "records": records}]}))
    assert await agent.js("const [o] = await all('d', 's'); [o.list, o.again === o.list]") == [[None, 2], True]


async def test_what_is_not_saved_is_named(agent, site, fresh):
    frame = site.page("<script>localStorage.framed = 1</script>", "b")
    await agent.js(f"""sessionStorage.step = 2;
        await new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), {{ src: '{frame}', onload }})));
        const key = await crypto.subtle.generateKey({{ name: 'AES-GCM', length: 128 }}, false, ['encrypt']);
        await openDb('mixed', 1, (db) => {{ const store = db.createObjectStore('s');
          store.put({{ key }}, 1); store.put(new Blob(['x']), 2); store.put('kept', 3) }});
        await openDb('huge', 1, (db) => db.createObjectStore('s').put('x'.repeat(21e6), 1)); 1""")
    reply = await agent.session(action="save_state")
    for words in ("a CryptoKey in", "a Blob in", '"huge"', "over 20 MB", f"session storage of {site.url('')}"):
        assert words in reply
    assert f"{site.url('', 'b')} has as a frame" in reply
    (database,) = json.loads(saved_path(reply).read_text())["origins"][0]["indexedDB"]
    assert database["stores"][0]["records"] == [{"key": 3, "value": "kept"}]


async def test_what_is_not_loaded_is_named_and_left_as_it_was(agent, site, fresh):
    await agent.js("""const build = (db) => db.createObjectStore('s').put('mine', 1);
        window.held = await openDb('held', 1, build);
        for (const [name, version] of [['newer', 5], ['other', 2], ['older', 1]]) (await openDb(name, version, build)).close();
        1""")
    store = {"name": "s", "records": [{"key": 1, "value": "theirs"}]}
    state = with_databases(
        site,
        *({"name": name, "version": 2, "stores": [store]} for name in ("held", "newer", "older")),
        {"name": "other", "version": 2, "stores": [store, {"name": "extra"}]},
    )
    state["origins"][0]["opfs"] = []
    state |= {"note": 1, "cookies": [{"name": "a", "value": "b", "domain": "a.localhost", "priority": "High"}]}
    reply = await load(agent, state)
    for words in ('"note"', "origins[].opfs", "cookies[].priority", "close the site's tabs", "newer version", "differ"):
        assert words in reply
    script = (
        "held.close(); (await Promise.all(['held', 'newer', 'other', 'older'].map((name) => all(name, 's')))).flat()"
    )
    assert await agent.js(script) == ["mine", "mine", "mine", "theirs"]
    assert await agent.js("(await openDb('held')).version") == 1


async def test_a_database_that_a_page_never_lets_go_is_named(agent, fresh):
    await agent.js("""localStorage.kept = 1; const db = await openDb('busy', 1, (db) => db.createObjectStore('s'));
        const store = db.transaction('s', 'readwrite').objectStore('s');
        (function spin() { store.get(1).onsuccess = spin })(); 1""")
    reply = await agent.session(action="save_state")
    assert "keeps it busy" in reply
    assert json.loads(saved_path(reply).read_text())["origins"][0]["localStorage"] == [{"name": "kept", "value": "1"}]


async def test_a_profile_remembers_its_origins_across_restarts(tmp_path, site):
    async with connect(tmp_path) as agent:
        await agent.navigate(url=site.page("<script>localStorage.token = 'kept'</script>"))
        await agent.navigate(url=site.page("Stores nothing", "b"))
        await agent.session(action="close")
    async with connect(tmp_path) as agent:
        reply = await agent.session(action="save_state")
    assert "Not saved" not in reply
    origins = json.loads(saved_path(reply).read_text())["origins"]
    assert origins == [{"origin": site.url(""), "localStorage": [{"name": "token", "value": "kept"}]}]
    assert (tmp_path / "profiles/default/tabwire-origins.txt").read_text().split() == [site.url("")]
