//! Folders, tables and number files, read into documents and rows.
