"""A visitor without a browser: it speaks Streamlit's protocol to a server on loopback."""

import json
import time
import urllib.request
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

PAGES = ("build", "converge", "analyse", "walk", "fit", "text", "hidden", "metropolis", "learn")
_PATIENCE = 180


class Visitor:
    def __init__(self, url):
        if urlsplit(url).hostname != "127.0.0.1":
            raise ValueError("The load driver uses loopback only.")
        self.url, self.page, self.session = url, "build", None
        self.elements, self.states, self.crashes = [], {}, 0
        self.edits, self.menus, self.statuses = 0, {}, []
        # As a browser does, it gets the proxy's and Streamlit's cookies before it connects.
        with urllib.request.urlopen(f"{url}/_stcore/health", timeout=_PATIENCE) as response:
            pairs = (cookie.split(";")[0] for cookie in response.headers.get_all("Set-Cookie"))
        self._cookies = dict(pair.split("=", 1) for pair in pairs)
        self._headers = {"Cookie": "; ".join(map("=".join, self._cookies.items()))}
        address = f"{url.replace('http', 'ws')}/_stcore/stream"
        self._connection = connect(
            address,
            subprotocols=["streamlit"],
            additional_headers=self._headers,
            max_size=None,
            proxy=None,
            open_timeout=_PATIENCE,
        )

    def __enter__(self):
        self._socket = self._connection.__enter__()
        return self

    def __exit__(self, *error):
        self._connection.__exit__(*error)

    def go(self, page):
        self.page, self.states = page, {}
        return self.rerun()

    def rerun(self, *changed, leave_when=None):
        """Run the page with these widgets changed, and return the seconds until it finished."""
        self.states |= {state.id: state for state in changed}
        message = BackMsg()
        message.rerun_script.page_name = "" if self.page == "build" else self.page
        message.rerun_script.context_info.url = f"{self.url}/{message.rerun_script.page_name}"
        message.rerun_script.widget_states.widgets.extend(self.states.values())
        self.states = {id_: state for id_, state in self.states.items() if not state.trigger_value}
        started = time.perf_counter()
        self._socket.send(message.SerializeToString())
        while not self._finished(self._receive()) and not (leave_when and leave_when()):
            pass
        return time.perf_counter() - started

    def widget(self, kind, label=""):
        found = (element for element in self.elements if element.WhichOneof("type") == kind)
        return next(
            w
            for w in (getattr(element, kind) for element in found)
            if label in getattr(w, "label", "")
        )

    def text(self):
        return " ".join(element.html.body for element in self.elements)

    def choose(self, option):
        """Pick this option in whichever row of buttons offers it."""
        groups = (element.button_group for element in self.elements)
        group = next(g for g in groups if option in [each.content for each in g.options])
        return self.rerun(WidgetState(id=group.id, string_array_value={"data": [option]}))

    def click(self, label, **options):
        return self.rerun(
            WidgetState(id=self.widget("button", label).id, trigger_value=True), **options
        )

    def open_menu(self, label):
        return self.rerun(WidgetState(id=self.menus[label], bool_value=True))

    def upload(self, name, data):
        """Send a file to the page's uploader, and return the change to pass to `rerun`."""
        request = {"request_id": "1", "file_names": [name], "session_id": self.session}
        self._socket.send(BackMsg(file_urls_request=request).SerializeToString())
        while not (urls := self._receive().file_urls_response.file_urls):
            pass
        part = f'--cut\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        headers = {
            "Content-Type": "multipart/form-data; boundary=cut",
            "X-Xsrftoken": self._cookies["_streamlit_xsrf"],
            **self._headers,
        }
        body = b"".join([part.encode(), data, b"\r\n--cut--\r\n"])
        put = urllib.request.Request(self.url + urls[0].upload_url, body, headers, method="PUT")
        urllib.request.urlopen(put, timeout=_PATIENCE).close()
        info = {"name": name, "size": len(data), "file_id": urls[0].file_id, "file_urls": urls[0]}
        uploader = self.widget("file_uploader").id
        return WidgetState(id=uploader, file_uploader_state_value={"uploaded_file_info": [info]})

    def act(self, rng):
        """Switch page, one time in four; else change one of the controls on view."""
        changes = [change for element in self.elements if (change := self._change(element, rng))]
        if not changes or rng.random() < 0.25:
            return self.go(rng.choice(PAGES))
        return self.rerun(rng.choice(changes))

    def drag(self, value, gesture):
        """One move of the first live slider on view."""
        sliders = (each.bidi_component for each in self.elements)
        slider = next(each for each in sliders if each.component_name == "slider")
        return self.rerun(self._edit(slider, value=value, gesture=gesture))

    def _edit(self, component, **edit):
        """As a component's script sends it."""
        self.edits += 1
        edits = [{"gesture": str(self.edits), **edit, "number": self.edits}]
        post = {"post": {"sender": "visitor", "edits": edits}}
        return WidgetState(id=component.id, json_value=json.dumps(post))

    def _change(self, element, rng):
        component = element.bidi_component
        if component.component_name == "slider":
            scale = json.loads(component.json)
            steps = rng.randint(0, int((scale["most"] - scale["least"]) / scale["step"]))
            return self._edit(component, value=scale["least"] + steps * scale["step"])
        if component.component_name == "grid" and component.id.endswith("-matrix"):
            stay = rng.randrange(1, 100)
            return self._edit(component, place=[0, 0], block=f"{stay}%\t{100 - stay}%")
        return _change(element, rng)

    def _receive(self):
        return ForwardMsg.FromString(self._socket.recv(_PATIENCE))

    def _finished(self, message):
        kind = message.WhichOneof("type")
        if kind == "new_session":
            self.session, self.elements = message.new_session.initialize.session_id, []
        elif kind == "delta":
            element = message.delta.new_element
            self.elements.append(element)
            self.crashes += element.HasField("exception") or "class='crash'" in element.html.body
            if element.HasField("progress"):
                self.statuses.append(element.progress.text)
            if (menu := message.delta.add_block.popover).label:
                self.menus[menu.label] = menu.id
        early = ForwardMsg.FINISHED_EARLY_FOR_RERUN
        return kind == "script_finished" and message.script_finished != early


def _change(element, rng):
    """A change that a student might make to this element, if it is one of Streamlit's controls."""
    kind = element.WhichOneof("type")
    widget = getattr(element, kind) if kind else None
    if kind == "button_group" and not widget.disabled:
        options = [option.content for option in widget.options]
        return WidgetState(id=widget.id, string_array_value={"data": [rng.choice(options)]})
    if kind == "slider" and not widget.options and len(widget.default) == 1:
        value = widget.min + widget.step * rng.randint(
            0, int((widget.max - widget.min) / widget.step)
        )
        return WidgetState(id=widget.id, double_array_value={"data": [value]})
    if kind == "selectbox" and widget.options:
        return WidgetState(id=widget.id, string_value=rng.choice(widget.options))
    if kind == "number_input" and widget.label == "Seed":
        return WidgetState(id=widget.id, double_value=rng.randrange(1000))
    return None
