//! `ways lsp`, as a client sees it.

mod client;

use serde_json::{Value, json};

use client::{Client, URI};

/// Before `sied`, the third line has 13 characters, 14 UTF-16 units and 20 bytes.
const SPEC: &str = "param side=3\r\ngrid side by side\r\nprint \"😀길길\", sied\r\nmoves right, down\r\n";
/// No machine counts these walks, and searching for them takes no memory.
const ENDLESS: &str = "grid x in .., y in .., z in ..\nstart (0, 0, 0)\nend anywhere\nmoves orthogonal\nno revisits\n\
                       length 24\nexample gives \"1\"\n";

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

fn at(line: u32, character: u32) -> Value {
    json!({"position": {"line": line, "character": character}})
}

fn everywhere() -> Value {
    json!({"range": {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}})
}

#[test]
fn a_mistake_is_placed_in_utf16_and_its_quick_fix_removes_it() {
    let mut client = Client::with(SPEC);
    let diagnostic = &client.diagnostics(&["ways::unknown_name"])["diagnostics"][0];
    assert_eq!((&diagnostic["range"], &diagnostic["severity"]), (&range(2, 14, 18), &json!(1)));
    assert_eq!(diagnostic["message"], "unknown name `sied`\ndid you mean `side`?");

    let mut fixes = |line| {
        let params = json!({"range": range(line, 0, 0), "context": {"diagnostics": []}});
        client.request("textDocument/codeAction", params)["result"].take()
    };
    assert_eq!(fixes(0), json!([]));
    assert_eq!(fixes(2)[0]["edit"]["changes"][URI], json!([{"range": range(2, 14, 18), "newText": "side"}]));
    client.change(2, json!({"range": range(2, 14, 18), "text": "side"}));
    assert_eq!(client.diagnostics(&[])["version"], 2);
}

#[test]
fn names_are_explained_found_and_renamed() {
    let mut client = Client::with(&SPEC.replace("sied", "side"));
    let mut result = |method: &str, extra: Value| {
        let mut params = at(2, 15);
        params.as_object_mut().unwrap().extend(extra.as_object().cloned().unwrap_or_default());
        let mut response = client.request(&format!("textDocument/{method}"), params);
        if response["error"].is_null() { response["result"].take() } else { response["error"].take() }
    };
    assert_eq!(result("hover", Value::Null)["contents"]["value"], "`side`: an integer (a `param`)");
    assert_eq!(result("definition", Value::Null), json!({"uri": URI, "range": range(0, 6, 10)}));
    assert_eq!(result("references", json!({"context": {"includeDeclaration": false}}))[2]["range"], range(2, 14, 18));
    assert!(result("completion", Value::Null).as_array().unwrap().iter().any(|item| item["label"] == "count"));
    assert_eq!(result("prepareRename", Value::Null), range(2, 14, 18));
    assert_eq!(result("rename", json!({"newName": "n"}))["changes"][URI].as_array().unwrap().len(), 4);
    assert_eq!(result("rename", json!({"newName": "if"}))["message"], "`if` is a word of the language");

    let first_line = json!({"start": {"line": 0, "character": 0}, "end": {"line": 1, "character": 0}});
    assert_eq!(result("formatting", Value::Null), json!([{"range": first_line, "newText": "param side = 3\r\n"}]));
}

#[test]
fn a_token_of_several_lines_is_coloured_line_by_line() {
    let mut client = Client::with("map 길 \"\"\"\r\n\r\n😀.\"\"\" # a");
    let tokens = [[0, 0, 3, 0, 0], [0, 4, 1, 2, 0], [0, 2, 3, 4, 0], [2, 0, 6, 4, 0], [0, 7, 3, 5, 0]];
    assert_eq!(client.request("textDocument/semanticTokens/full", json!({}))["result"]["data"], json!(tokens.concat()));
}

#[test]
fn it_gives_what_check_gives_in_both_forms() {
    let mut client = Client::with("grid 3 by 3\nmoves right, right\nlet a = 1");
    assert_eq!(client.diagnostics(&["ways::unused", "ways::same_move"])["diagnostics"][1]["severity"], 2);
    client.change(2, json!({"text": "grid 3 by 3\nmoves right\nend (4, 4)"}));
    assert_eq!(client.diagnostics(&["ways::outside_grid"])["diagnostics"][0]["range"], range(2, 4, 10));

    client.open("file:///b.ways.toml", "grid = [3, 3]\nmoves = 'dwn'");
    assert_eq!(client.diagnostics(&["ways::unknown_name"])["diagnostics"][0]["range"], range(1, 9, 12));
    client.notify("textDocument/didClose", json!({"textDocument": {"uri": "file:///b.ways.toml"}}));
    client.wait_for(|message| message["params"] == json!({"uri": "file:///b.ways.toml", "diagnostics": []}));
}

#[test]
fn each_example_says_whether_it_passes() {
    let examples = "example \"3\" gives \"6\"\nexample \"3\" gives \"7\"\n\
                    example \"x\" gives \"1\"\nexample \"2000000000\" gives \"1\"";
    let mut client = Client::with(&format!("read n\ngrid n by n\nmoves right, down if row * col % 7 != 5\n{examples}"));
    let hints = client.request("textDocument/inlayHint", everywhere())["result"].take();
    let labels: Vec<_> = hints.as_array().unwrap().iter().map(|hint| &hint["label"]).collect();
    assert_eq!(labels, ["✓ passes", "✗ fails", "✗ fails", "… stopped at a limit"]);
    assert_eq!(hints[0]["position"], json!({"line": 3, "character": 21}));
    let diagnostics = client.diagnostics(&["ways::failed_example", "ways::input_value"]);
    assert_eq!(diagnostics["diagnostics"][1]["range"], range(5, 0, 21));
}

#[test]
fn an_endless_example_blocks_nothing_and_an_edit_ends_it() {
    let mut client = Client::with(ENDLESS);
    let (cancelled, outdated) =
        (client.ask("textDocument/inlayHint", everywhere()), client.ask("textDocument/inlayHint", everywhere()));
    client.diagnostics(&[]);
    assert!(client.request("textDocument/hover", at(0, 1))["result"].is_object());
    client.notify("$/cancelRequest", json!({"id": cancelled}));
    assert_eq!(client.response(cancelled)["error"]["code"], -32800);

    client.change(2, json!({"text": ENDLESS.replace("24", "0")}));
    assert_eq!(client.response(outdated)["error"]["code"], -32801);
    assert_eq!(client.request("textDocument/inlayHint", everywhere())["result"][0]["label"], "✓ passes");
    #[cfg(target_os = "linux")]
    client.wait_until_idle();

    client.change(3, json!({"text": ENDLESS}));
    assert_eq!(client.request("shutdown", Value::Null)["result"], Value::Null);
    assert_eq!(client.request("textDocument/hover", at(0, 1))["error"]["code"], -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.leave(), Some(0));
}

#[test]
fn a_bad_request_gets_an_error_and_the_server_goes_on() {
    assert_eq!(Client::start().request("textDocument/hover", at(0, 0))["error"]["code"], -32002);

    let mut client = Client::with(SPEC);
    for body in ["{", "[]", "", r#"{"id": 1, "method": 2}"#] {
        client.send(body);
        assert_eq!(client.wait_for(|message| message["error"]["code"] == -32700)["id"], Value::Null);
    }
    let requests = [
        ("textDocument/unheardOf", at(0, 0), -32601),
        ("initialize", json!({}), -32600),
        ("textDocument/hover", json!([1]), -32602),
        ("textDocument/hover", json!({"position": {"line": -1}}), -32602),
        ("textDocument/hover", at(5, 0), -32602),
        ("textDocument/inlayHint", json!({"range": range(0, 5, 1)}), -32602),
        ("textDocument/formatting", json!({"textDocument": {"uri": "file:///closed.ways"}}), -32602),
    ];
    for (method, params, code) in requests {
        assert_eq!(client.request(method, params)["error"]["code"], code, "{method}");
    }
    client.change(2, json!({"range": range(9, 0, 0), "text": "x"}));
    client.wait_for(|message| message["method"] == "window/logMessage");

    // A column inside an emoji, and one past the end of its line, are still places.
    assert_eq!(client.request("textDocument/completion", at(2, 8))["result"], json!([]));
    assert_eq!(client.request("textDocument/hover", at(1, u32::MAX))["result"]["range"], range(1, 13, 17));
    assert_eq!(client.leave(), Some(1));
}
