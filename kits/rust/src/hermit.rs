//! All that a hermit can ask of its wearer. A shell imports only the functions that it calls.
#![allow(dead_code)]

/// The most that a request or a reply can hold. It is `buffer_bytes` in card.json.
pub const BUFFER_BYTES: usize = 256 << 10;

mod env {
    #[link(wasm_import_module = "env")]
    extern "C" {
        pub fn infer(buffer: *mut u8, length: usize) -> usize;
        pub fn http_get(buffer: *mut u8, length: usize) -> usize;
        pub fn query(buffer: *mut u8, length: usize) -> usize;
    }
}

/// The model's reply. It remembers nothing of earlier calls.
pub fn infer(text: &str) -> Result<String, &'static str> {
    ask(env::infer, text)
}

/// The body as text, or "ERROR: ..." if there is none to give.
pub fn http_get(url: &str) -> Result<String, &'static str> {
    ask(env::http_get, url)
}

/// JSON for one read-only SELECT: {"cols": [...], "rows": [...]} or {"error": "..."}.
/// It fails if the host left rows out.
pub fn query(sql: &str) -> Result<String, &'static str> {
    let reply = ask(env::query, sql)?;
    // Quotes inside a value are escaped, so only the reply's own key can match.
    if reply.split_whitespace().collect::<String>().contains(r#""truncated":true"#) {
        return Err("the rows do not fit in one reply; ask for them in parts, with LIMIT and OFFSET");
    }
    Ok(reply)
}

type Import = unsafe extern "C" fn(*mut u8, usize) -> usize;

/// The host reads the request from the buffer and writes its reply over it.
fn ask(import: Import, request: &str) -> Result<String, &'static str> {
    if request.len() > BUFFER_BYTES {
        return Err("a request does not fit the buffer; shorten the task");
    }
    let mut buffer = request.as_bytes().to_vec();
    buffer.resize(BUFFER_BYTES, 0);
    // SAFETY: the host writes no more than the card's `buffer_bytes`.
    let length = unsafe { import(buffer.as_mut_ptr(), request.len()) };
    let reply = buffer.get(..length).ok_or("the host's reply does not fit the buffer")?;
    Ok(String::from_utf8_lossy(reply).into_owned())
}
