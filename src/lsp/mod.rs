//! `ways lsp`: the language server. It turns the protocol's messages into calls of the public API, and back.
//!
//! One thread reads the client, and one for each edited spec runs its examples. Both send [`Event`]s to the main loop,
//! which alone holds the documents and writes.

mod background;
mod capabilities;
mod diagnostics;
mod document;
mod positions;
mod requests;
mod server;
mod tokens;
mod transport;

use std::process::ExitCode;
use std::sync::mpsc;

use gen_lsp_types::Uri;
use lsp_server::{ErrorCode, Message, ResponseError};

pub(crate) use background::Limits;
use background::{Finding, Run};
use server::Server;

enum Event {
    Message(Message),
    /// The client sent something that is no message.
    Malformed(String),
    /// The client has gone.
    Closed,
    Found(Uri, Run, Finding),
}

type Reply<T> = Result<T, ResponseError>;

fn refusal(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError { code: code as i32, message: message.into(), data: None }
}

/// Serves one client on standard input and output. As the protocol asks, it fails unless it was told to shut down.
pub(crate) fn serve(limits: Limits) -> ExitCode {
    let (sender, events) = mpsc::channel();
    let served = transport::listen(sender.clone()).and_then(|()| Server::new(limits, sender).run(&events));
    if served.is_ok_and(|was_shut_down| was_shut_down) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
