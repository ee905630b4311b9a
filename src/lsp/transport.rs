//! Messages on standard input and output. The crate's own connection would end at the first malformed one.

use std::io::{self, Write};
use std::sync::mpsc::Sender;
use std::thread;

use lsp_server::{ErrorCode, Message, Notification, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Event, Reply, refusal};
use crate::api::printable;

/// Reads the client on a thread of its own, until it goes.
pub(super) fn listen(events: Sender<Event>) -> io::Result<()> {
    let read = move || {
        loop {
            let event = match Message::read(&mut io::stdin().lock()) {
                Ok(Some(message)) => Event::Message(message),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => Event::Malformed(error.to_string()),
                Ok(None) | Err(_) => return events.send(Event::Closed),
            };
            events.send(event)?;
        }
    };
    thread::Builder::new().spawn(read).map(drop)
}

pub(super) fn respond(id: RequestId, reply: Reply<Value>) -> io::Result<()> {
    Message::from(Response { id, response_result: reply }).write(&mut io::stdout().lock())
}

pub(super) fn notify(method: &str, params: impl Serialize) -> io::Result<()> {
    Message::from(Notification::new(method.to_owned(), params)).write(&mut io::stdout().lock())
}

/// The answer to what is no message has `null` for its id, which a [`Response`] cannot hold.
pub(super) fn refuse_malformed(cause: &str) -> io::Result<()> {
    let error = refusal(ErrorCode::ParseError, printable(cause, 400));
    let body = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
