//! The main loop: the life of the connection, and the open documents.

use std::io;
use std::sync::mpsc::{Receiver, Sender};

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, InlayHintParams,
    TextDocumentContentChangeEvent as Change, TextDocumentIdentifier, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::background::{Finding, Limits, Run};
use super::document::Document;
use super::requests::{self, parse};
use super::{Event, Reply, capabilities, diagnostics, refusal, transport};
use crate::api::Host;

const PUBLISH: &str = "textDocument/publishDiagnostics";

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

pub(super) struct Server {
    phase: Phase,
    limits: Limits,
    documents: FxHashMap<Uri, Document>,
    /// The requests that will never get what they waited for, and why.
    abandoned: Vec<(RequestId, ErrorCode)>,
    events: Sender<Event>,
}

impl Server {
    pub fn new(limits: Limits, events: Sender<Event>) -> Self {
        Self { phase: Phase::Starting, limits, documents: FxHashMap::default(), abandoned: Vec::new(), events }
    }

    /// Serves until the client goes, and says whether it asked to shut down first.
    pub fn run(mut self, events: &Receiver<Event>) -> io::Result<bool> {
        loop {
            // Edits that have piled up are all taken in before any is checked.
            let event = match events.try_recv() {
                Ok(event) => event,
                Err(_) => self.catch_up().map(|()| events.recv().unwrap_or(Event::Closed))?,
            };
            match event {
                Event::Closed => break,
                Event::Message(Message::Notification(notification)) if notification.method == "exit" => break,
                Event::Message(Message::Notification(notification)) => self.hear(notification)?,
                Event::Message(Message::Request(request)) => self.answer(request)?,
                Event::Message(Message::Response(_)) => {}
                Event::Malformed(cause) => transport::refuse_malformed(&cause)?,
                Event::Found(uri, run, finding) => self.learn(&uri, &run, finding)?,
            }
            for (id, code) in self.abandoned.drain(..) {
                transport::respond(id, Err(refusal(code, "the examples were still running")))?;
            }
        }
        Ok(self.phase == Phase::ShutDown)
    }

    /// Publishes and starts on each new text, and answers the requests whose examples have run.
    fn catch_up(&mut self) -> io::Result<()> {
        for document in self.documents.values_mut() {
            if document.run.is_none() {
                transport::notify(PUBLISH, diagnostics::publication(document))?;
                let run = Run::default();
                let (events, uri, sender) = (self.events.clone(), document.uri.clone(), run.clone());
                let tell = move |finding| drop(events.send(Event::Found(uri.clone(), sender.clone(), finding)));
                let spec = document.analysis().spec().cloned();
                document.is_finished = !spec.is_some_and(|spec| run.start(spec, self.limits, tell));
                document.run = Some(run);
            }
            if document.is_finished {
                for (id, bytes) in std::mem::take(&mut document.waiting) {
                    transport::respond(id, Ok(json!(requests::hints(document, &bytes))))?;
                }
            }
        }
        Ok(())
    }

    fn learn(&mut self, uri: &Uri, run: &Run, finding: Finding) -> io::Result<()> {
        let Some(document) = self.documents.get_mut(uri).filter(|_| !run.is_cancelled()) else { return Ok(()) };
        if document.learn(finding) { transport::notify(PUBLISH, diagnostics::publication(document)) } else { Ok(()) }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        let reply = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                Ok(capabilities::announcement())
            }
            (Phase::Starting, _) => Err(refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first")),
            (Phase::ShutDown, _) => Err(refusal(ErrorCode::InvalidRequest, "the server has shut down")),
            (_, "initialize") => Err(refusal(ErrorCode::InvalidRequest, "the server is initialized already")),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.documents.keys().cloned().collect::<Vec<_>>().iter().for_each(|uri| self.forget(uri));
                Ok(Value::Null)
            }

            (_, "textDocument/inlayHint") => match self.wait_for_hints(&id, params) {
                Ok(()) => return Ok(()),
                Err(error) => Err(error),
            },
            _ => match requests::handler(&method) {
                Some(handler) => parse::<TextDocumentIdentifier>(params["textDocument"].clone())
                    .and_then(|named| handler(self.document(&named.uri)?, params)),
                None => Err(refusal(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
            },
        };
        transport::respond(id, reply)
    }

    /// Answering late works with every client, where asking it to ask again does not.
    fn wait_for_hints(&mut self, id: &RequestId, params: Value) -> Reply<()> {
        let params: InlayHintParams = parse(params)?;
        let document = self.document(&params.text_document.uri)?;
        document.waiting.push((id.clone(), document.bytes(params.range)?));
        Ok(())
    }

    fn document(&mut self, uri: &Uri) -> Reply<&mut Document> {
        self.documents.get_mut(uri).ok_or_else(|| refusal(ErrorCode::InvalidParams, format!("`{uri}` is not open")))
    }

    fn forget(&mut self, uri: &Uri) {
        if let Some(mut document) = self.documents.remove(uri) {
            self.abandoned.extend(document.waiting.drain(..).map(|(id, _)| (id, ErrorCode::ContentModified)));
        }
    }

    /// A notification has no answer, so what is wrong with one goes to the client's log.
    fn hear(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let heard = match method.as_str() {
            _ if self.phase != Phase::Serving => Ok(()),
            "textDocument/didOpen" => parse(params).map(|DidOpenTextDocumentParams { text_document: item }| {
                self.open(Document::new(item.uri, item.version, item.text));
            }),
            "textDocument/didChange" => parse(params).and_then(|params| self.change(params)),
            "textDocument/didClose" => match parse(params) {
                Ok(DidCloseTextDocumentParams { text_document: closed }) => {
                    self.forget(&closed.uri);
                    return transport::notify(PUBLISH, json!({"uri": closed.uri, "diagnostics": []}));
                }
                Err(error) => Err(error),
            },
            "$/cancelRequest" => parse(params["id"].clone()).map(|id| self.cancel(&id)),
            _ => Ok(()),
        };
        heard.or_else(|error| {
            transport::notify(
                "window/logMessage",
                json!({"type": 1, "message": format!("{method}: {}", error.message)}),
            )
        })
    }

    fn open(&mut self, document: Document) {
        self.forget(&document.uri);
        self.documents.insert(document.uri.clone(), document);
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) -> Reply<()> {
        let (uri, version) = (params.text_document.text_document_identifier.uri, params.text_document.version);
        for change in params.content_changes {
            let document = self.document(&uri)?;
            let text = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let mut text = document.text.as_str().to_owned();
                    text.replace_range(document.bytes(part.range)?, &part.text);
                    text
                }
            };
            self.open(Document::new(uri.clone(), version, text));
        }
        Ok(())
    }

    fn cancel(&mut self, cancelled: &RequestId) {
        for document in self.documents.values_mut() {
            let waiting = document.waiting.extract_if(.., |(id, _)| id == cancelled);
            self.abandoned.extend(waiting.map(|(id, _)| (id, ErrorCode::RequestCanceled)));
        }
    }
}
