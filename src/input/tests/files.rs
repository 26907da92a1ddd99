//! Files for tests to read. The tests of the command use this module too.

use std::fs;
use std::io::Write;
use std::path::Path;

use tempfile::TempDir;

pub fn folder(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[cfg(feature = "workbooks")]
pub fn zip(parts: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A workbook of sheets, each given by its name and the XML of its rows.
#[cfg(feature = "workbooks")]
pub fn xlsx(sheets: &[(&str, String)]) -> Vec<u8> {
    const SCHEMA: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link =
        |id: &str, kind, target: &str| format!(r#"<Relationship Id="{id}" Type="{SCHEMA}/{kind}" Target="{target}"/>"#);
    let (mut parts, mut listed, mut links) = (Vec::new(), String::new(), String::new());
    for (name, rows) in sheets {
        listed += &format!(r#"<sheet name="{name}" r:id="{name}"/>"#);
        links += &link(name, "worksheet", &format!("worksheets/{name}.xml"));
        parts.push((
            format!("xl/worksheets/{name}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let root = link("book", "officeDocument", "xl/workbook.xml");
    parts.extend([
        ("_rels/.rels".to_owned(), format!("<Relationships>{root}</Relationships>")),
        ("xl/_rels/workbook.xml.rels".to_owned(), format!("<Relationships>{links}</Relationships>")),
        ("xl/workbook.xml".to_owned(), format!(r#"<workbook xmlns:r="{SCHEMA}"><sheets>{listed}</sheets></workbook>"#)),
    ]);
    zip(parts)
}

/// A workbook of one sheet, given by the XML of its rows.
#[cfg(feature = "workbooks")]
pub fn ods(rows: &str) -> Vec<u8> {
    let sheet = format!(r#"<table:table table:name="News">{rows}</table:table>"#);
    zip([
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet".to_owned()),
        ("META-INF/manifest.xml", "<manifest:manifest/>".to_owned()),
        ("content.xml", format!("<office:document-content>{sheet}</office:document-content>")),
    ])
}
