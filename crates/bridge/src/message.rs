//! The messages of JSON-RPC 1.0, each of which ends with the byte 4.

use mindwright_actr::remote::Answer;
use serde_json::{Value, json};
use std::fmt::Write;

pub(crate) const END: u8 = 4;

#[derive(Debug)]
pub(crate) struct Request {
    pub method: String,
    pub parameters: Vec<Value>,
    /// Null if no answer is wanted.
    pub id: Value,
    /// The bytes that it took.
    pub size: usize,
}

pub(crate) enum Message {
    Request(Request),
    Answer(u64, Answer),
}

impl Message {
    /// The error says why `bytes` are not a message.
    pub fn parse(bytes: &[u8]) -> Result<Message, String> {
        let parsed = serde_json::from_str(&String::from_utf8_lossy(bytes));
        let Value::Object(mut fields) = parsed.map_err(|error| format!("its message is not JSON: {error}"))? else {
            return Err("its message is not a JSON object".into());
        };
        let mut field = |name| fields.remove(name).ok_or_else(|| format!("its message has no `{name}`"));
        let id = field("id")?;
        if let Ok(method) = field("method") {
            let parameters = match field("params")? {
                Value::Array(parameters) => parameters,
                Value::Null => Vec::new(),
                _ => return Err("its `params` are not an array".into()),
            };
            let method = method.as_str().ok_or("its `method` is not a string")?.to_lowercase();
            return Ok(Message::Request(Request { method, parameters, id, size: bytes.len() }));
        }
        let answer = match (field("result")?, field("error")?) {
            (Value::Null | Value::Bool(false), error) => {
                Err(error["message"].as_str().or(error.as_str()).unwrap_or("No error messages received.").into())
            }
            (Value::Array(values), _) => Ok(values),
            (value, _) => Ok(vec![value]),
        };
        let number = id.as_f64().filter(|number| number.fract() == 0.0).ok_or_else(|| unasked(&id))?;
        Ok(Message::Answer(number as u64, answer))
    }
}

/// What is wrong with an answer that has this `id`.
pub(crate) fn unasked(id: &Value) -> String {
    format!("it answered the call {:.40}, which was never made", id.to_string())
}

pub(crate) fn call(id: u64, parameters: Vec<Value>) -> String {
    framed([("method", json!("evaluate")), ("params", parameters.into()), ("id", id.into())])
}

pub(crate) fn answer(id: Value, answer: Answer) -> String {
    let (result, error) = match answer {
        Ok(values) => (values.into(), Value::Null),
        Err(message) => (Value::Null, json!({ "message": message })),
    };
    framed([("result", result), ("error", error), ("id", id)])
}

/// An object laid out as the reference's are, for clients that match text.
/// It is all ASCII, for those that decode each piece that they receive on its own.
fn framed(fields: [(&str, Value); 3]) -> String {
    let text = fields.map(|(name, value)| format!("\"{name}\": {value}")).join(", ");
    let mut message = String::with_capacity(text.len() + 3);
    message.push('{');
    for unit in text.encode_utf16() {
        match u8::try_from(unit).ok().filter(u8::is_ascii) {
            Some(byte) => message.push(byte.into()),
            None => _ = write!(message, "\\u{unit:04x}"),
        }
    }
    message.extend(['}', END.into()]);
    message
}
