//! The words and symbols of one statement.

pub struct Tokens<'a> {
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.trim_start() }
    }

    /// The next token; empty at the end.
    pub fn peek(&self) -> &'a str {
        let rest = self.rest;
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let length = match rest.chars().next() {
            None => 0,
            Some('\'') => 3,
            Some('"') => rest[1..].find('"').unwrap() + 2,
            Some(c) if in_word(c) => {
                let word = |text: &str| text.find(|c| !in_word(c)).unwrap_or(text.len());
                let decimals = rest[word(rest)..].strip_prefix('.').map_or(0, word);
                word(rest) + if decimals > 0 { 1 + decimals } else { 0 }
            }
            _ if ["..", "//", "==", "!=", "<=", ">="].iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => 1,
        };
        &rest[..length]
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.take() == token
    }

    pub fn expect(&mut self, token: &str) {
        assert!(self.eat(token), "expected `{token}` before `{}`", self.rest);
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// One or more items with commas between them.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = vec![item(self)];
        while self.eat(",") {
            items.push(item(self));
        }
        items
    }
}
