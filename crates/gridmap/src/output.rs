//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::FileError;

/// Creates or replaces the file at `path` with what `contents` writes, and creates its directory.
/// On any error the old file stays as it was. A `path` that is one of the `inputs` is refused.
pub fn write(
    path: &Path,
    inputs: &[&Path],
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    let failed = |error| FileError::new(path, None, format!("cannot write it: {error}"));
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(failed)?;
    if let Ok(target) = path.canonicalize()
        && inputs.iter().flat_map(fs::canonicalize).any(|input| input == target)
    {
        return Err(FileError::new(path, None, "refusing to overwrite an input"));
    }

    // Write under another name, then rename: that replaces a file in one step.
    let random = RandomState::new().hash_one(path);
    let partial = path.with_added_extension(format!("{random:x}.partial"));
    let mut file = BufWriter::new(File::create_new(&partial).map_err(failed)?);
    contents(&mut file)
        .and_then(|()| file.into_inner()?.sync_all())
        .and_then(|()| fs::rename(&partial, path))
        .map_err(|error| {
            let _ = fs::remove_file(&partial);
            failed(error)
        })
}
