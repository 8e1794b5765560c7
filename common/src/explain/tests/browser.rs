//! The page in headless Chromium, driven by `drive.js`.

use std::process::Command;
use std::{env, fs};

use super::{Gather, html};

/// The document after its scripts have run, and what they wrote to the console.
fn open(page: &str) -> Option<(String, Vec<String>)> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("page.html");
    fs::write(&file, page).unwrap();
    let mut chromium = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
        .args(["--window-size=1280,720", "--enable-logging=stderr", "--dump-dom"])
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    // SAFETY: `geteuid` takes no arguments, and cannot fail.
    #[cfg(unix)]
    if unsafe { libc::geteuid() } == 0 {
        chromium.arg("--no-sandbox");
    }
    let Ok(output) = chromium.arg(&file).output() else {
        test_skip::skip("chromium is not on PATH, nor named by CHROMIUM");
        return None;
    };
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{log}");
    let console = log.lines().filter(|line| line.contains(":CONSOLE"));
    let document = String::from_utf8_lossy(&output.stdout).into();
    Some((document, console.map(String::from).collect()))
}

#[test]
fn keys_and_buttons_work_and_the_console_stays_empty() {
    let page = html([32, 34].map(|stride| Gather::with_stride(stride).draw()).into());
    // The driver quotes the hostile names, which would end its own element.
    let driver = include_str!("drive.js").replace("</", r"<\/").replace("<!", r"<\x21");
    let driver = format!(r#"<script type="module">{driver}</script></body>"#);
    if let Some((document, console)) = open(&page.replace("</body>", &driver)) {
        assert_eq!(console, [""; 0]);
        assert!(document.contains(r#"data-driven="to the end""#));
    }
}

#[test]
fn an_error_in_a_script_is_noticed() {
    let page = html(Vec::new()).replace("</body>", "<script>broken()</script></body>");
    if let Some((document, console)) = open(&page) {
        assert!(matches!(&console[..], [line] if line.contains("broken")), "{console:?}");
        assert!(document.contains(r#"<p id="empty">"#));
    }
}
