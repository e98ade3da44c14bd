"""PDFs, performance, recordings and raw CDP."""

import json

from ...cdp.masks.masks import masked_note
from ...cdp.text import count
from ..results import CdpResult, Printed, Recorded, Trace, Vital, Vitals
from .text import joined, render


@render.register
def _printed(pdf: Printed) -> str:
    return f"Saved {count(pdf.size, 'byte')} to {pdf.path}"


@render.register
def _trace(trace: Trace) -> str:
    if trace.running:
        return "Tracing. Do what you want to measure, then call stop_trace."
    saved = f"Saved the trace{masked_note(trace.masked)} to {trace.path}"
    return saved if trace.complete else f"{saved}\nThe buffer filled up, so it ends early."


@render.register
def _vitals(result: Vitals) -> str:
    return joined(*map(_vital_line, result.vitals))


def _vital_line(vital: Vital) -> str:
    if vital.value is None:
        return f"{vital.name}: none yet"
    value = f"{vital.value:.4f}" if vital.name == "CLS" else f"{vital.value:.0f} ms"
    return f"{vital.name}: {value} ({vital.rating}){f', {vital.element}' if vital.element else ''}"


@render.register
def _recorded(recording: Recorded) -> str:
    if recording.running:
        return "Recording. Actions and waits that succeed become steps."
    if not recording.path:
        return "Stopped. There was no step, so no file was saved."
    masked = f"{count(recording.masked, 'value')} masked." if recording.masked else ""
    needs = f"Replay it with --secrets giving {', '.join(recording.secrets)}." if recording.secrets else ""
    saved = f"Saved {count(recording.steps, 'step')} to {recording.path}"
    return joined(saved, f"{masked} {needs}".strip(), *recording.warnings)


@render.register
def _cdp_result(answer: CdpResult) -> str:
    return json.dumps(answer.result, ensure_ascii=False)
