//! A client of `ways lsp` that speaks the protocol over its standard streams.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use crate::support::{Folder, HANG};

pub const URI: &str = "file:///specs/a.ways";

pub struct Client {
    server: Child,
    messages: Receiver<Value>,
    /// Those that came while another was awaited.
    passed_over: Vec<Value>,
    latest_id: i32,
    _folder: Folder,
}

fn read_message(stream: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        stream.read_line(&mut header).ok().filter(|length| *length > 0)?;
    }
    let length: u64 = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    Some(serde_json::from_reader(stream.take(length)).unwrap())
}

impl Client {
    /// No load makes an example reach this timeout.
    pub fn start() -> Self {
        let folder = Folder::new();
        let mut command = folder.command(&["lsp", "--stdio", "--timeout", "1h"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        Self { server, messages, passed_over: Vec::new(), latest_id: 0, _folder: folder }
    }

    pub fn with(text: &str) -> Self {
        let mut client = Self::start();
        assert_eq!(client.request("initialize", json!({"capabilities": {}}))["result"]["serverInfo"]["name"], "ways");
        client.notify("initialized", json!({}));
        client.open(URI, text);
        client
    }

    pub fn send(&mut self, body: &str) {
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let document = json!({"uri": uri, "languageId": "ways", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, version: i32, change: Value) {
        let params = json!({"textDocument": {"uri": URI, "version": version}, "contentChanges": [change]});
        self.notify("textDocument/didChange", params);
    }

    /// Sends a request about the document, unless it names another, and gives its id.
    pub fn ask(&mut self, method: &str, mut params: Value) -> i32 {
        if let Some(keys) = params.as_object_mut() {
            keys.entry("textDocument").or_insert(json!({"uri": URI}));
        }
        self.latest_id += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.latest_id, "method": method, "params": params}).to_string());
        self.latest_id
    }

    pub fn response(&mut self, id: i32) -> Value {
        self.wait_for(|message| message["id"] == id)
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        self.response(id)
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(place) = self.passed_over.iter().position(&is_wanted) {
                return self.passed_over.remove(place);
            }
            let message = self.messages.recv_timeout(HANG);
            self.passed_over.push(message.unwrap_or_else(|error| panic!("{error} after {:?}", self.passed_over)));
        }
    }

    /// The next diagnostics that have exactly these codes.
    pub fn diagnostics(&mut self, codes: &[&str]) -> Value {
        let has_them = |all: &Vec<Value>| {
            all.iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).eq(codes.iter().copied())
        };
        self.wait_for(|message| message["params"]["diagnostics"].as_array().is_some_and(has_them))["params"].take()
    }

    /// Waits until the server has only its main loop and its reader.
    #[cfg(target_os = "linux")]
    pub fn wait_until_idle(&self) {
        let started = std::time::Instant::now();
        while std::fs::read_dir(format!("/proc/{}/task", self.server.id())).unwrap().count() > 2 {
            assert!(started.elapsed() < HANG, "an example is still running");
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }

    /// Closes the server's input, and gives its exit status.
    pub fn leave(mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
