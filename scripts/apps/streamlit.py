"""Streamlit, with a script that has the usual widgets and takes a moment to run. `?ledger` is a grid of 10,000 rows."""

from .app import HOST, App, Command

LEDGER = [(f"L{number:05}", f"Farm {number * 37 % 101}", str(number * 53 % 900)) for number in range(10_000)]
# Each run leaves its inputs in inputs.json.
_SCRIPT = """\
import datetime, json, pathlib, time
import pandas, streamlit as st

if "ledger" in st.query_params:
    st.title("Ledger")
    st.dataframe(pandas.read_csv("ledger.csv"), hide_index=True, height=600)
    st.stop()
st.title("Harvest forecast")
with st.sidebar:
    inputs = {
        "crop": st.selectbox("Crop", ["Barley", "Oats", "Rye", "Spelt"]),
        "soils": st.multiselect("Soils", ["clay", "loam", "sand"]),
        "sown": st.date_input("Sown on", datetime.date(2026, 3, 16)),
        "hectares": st.number_input("Hectares", 1, 500, 12),
        "irrigated": st.toggle("Irrigated"),
    }
inputs["weeks"] = st.slider("Weeks", 1, 30, 18)
inputs["rain"] = st.slider("Rain in mm", 0, 900, (150, 700), 50)
time.sleep(0.8)
tonnes = inputs["hectares"] * inputs["weeks"] * (len(inputs["crop"]) + inputs["irrigated"] + len(inputs["soils"]))
st.metric("Tonnes", tonnes)
plots = pandas.DataFrame({"plot": n, "crop": inputs["crop"], "rain": n * 53 % 900} for n in range(200))
plots = plots[plots.rain.between(*inputs["rain"])]
st.dataframe(plots, hide_index=True)
st.download_button("Download the plots", plots.to_csv(index=False), "plots.csv")
pathlib.Path("inputs.json").write_text(json.dumps(inputs, default=str))
"""


class Streamlit(App):
    name = "streamlit"
    landmark = "Tonnes"
    pages = ("/", "/?visit=2")

    async def install(self) -> None:
        await self.install_from_pip("streamlit")

    async def configure(self) -> Command:
        settings = {
            "server.address": HOST,
            "server.port": self.port,
            "server.headless": "true",
            "server.fileWatcherType": "none",
            "browser.gatherUsageStats": "false",
        }
        self.write("ledger.csv", "".join(",".join(row) + "\n" for row in [("lot", "farm", "sacks"), *LEDGER]))
        flags = [f"--{name}={value}" for name, value in settings.items()]
        return [self.home / "bin/streamlit", "run", self.write("forecast.py", _SCRIPT), *flags]

    async def reset(self) -> None:
        (self.data / "inputs.json").unlink(missing_ok=True)
