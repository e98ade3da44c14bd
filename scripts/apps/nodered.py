"""Node-RED, with a flow of four nodes."""

import json

from .app import HOST, App, Command, run

# The nodes that open connections, run programs or touch files.
_EXCLUDED = (
    *("05-tls.js", "06-httpproxy.js", "10-mqtt.js", "21-httprequest.js", "22-websocket.js", "31-tcpin.js"),
    *("32-udp.js", "90-exec.js", "10-file.js", "23-watch.js"),
)
_FLOW = [
    {"id": "flow", "type": "tab", "label": "Greeting"},
    {"id": "start", "type": "inject", "z": "flow", "name": "Start", "x": 140, "y": 80, "wires": [["greet"]]}
    | {"props": [], "repeat": "", "crontab": "", "once": False, "topic": "", "payload": "", "payloadType": "date"},
    {"id": "greet", "type": "function", "z": "flow", "name": "Greet", "x": 420, "y": 80, "wires": [[]]}
    | {"func": "msg.payload = 'Hello';\nreturn msg;", "outputs": 1},
    {"id": "log", "type": "debug", "z": "flow", "name": "Log", "x": 620, "y": 80, "wires": []},
    {"id": "pause", "type": "delay", "z": "flow", "name": "Pause", "x": 320, "y": 240, "wires": [[]]}
    | {"pauseType": "delay", "timeout": "1", "timeoutUnits": "seconds", "rate": "1", "nbRateUnits": "1"}
    | {"rateUnits": "second", "randomFirst": "1", "randomLast": "5", "randomUnits": "seconds", "outputs": 1},
]


class NodeRed(App):
    name = "nodered"
    landmark = "Pause"
    pages = ("/", "/#flow/flow/node/greet/edit", "/#flow/flow/node/start/edit")

    async def install(self) -> None:
        await run("npm", "install", "--prefix", self.home, "--no-audit", "--no-fund", "node-red")

    async def configure(self) -> Command:
        self.write("flows.json", json.dumps(_FLOW))
        # The tips take turns every few seconds, too slowly for the oracle to tell them from an action's effect.
        self.write(".config.users.json", json.dumps({"_": {"editor": {"view": {"view-show-tips": False}}}}))
        settings = {
            "uiHost": HOST,
            "uiPort": self.port,
            "flowFile": "flows.json",
            "nodesExcludes": _EXCLUDED,
            "telemetry": {"enabled": False, "updateNotification": False},
            "externalModules": {"palette": {"allowInstall": False}, "modules": {"allowInstall": False}},
            "editorTheme": {"tours": False, "palette": {"catalogues": []}},
        }
        self.write("settings.js", f"module.exports = {json.dumps(settings)}")
        return ["node", self.home / "node_modules/node-red/red.js", "--no-telemetry", "--userDir", self.data]

    async def reset(self) -> None:
        await self.request("POST", "/flows", _FLOW)
