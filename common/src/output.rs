//! Output files that appear whole or not at all, and that are tried before a long run.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Creates `folder`, and makes sure that these files in it can be written later.
pub fn prepare(folder: &Path, files: &[impl AsRef<Path>]) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    files.iter().try_for_each(|file| check(&folder.join(file)))
}

/// Makes sure that [`write()`] can work, and changes nothing.
pub(crate) fn check(path: &Path) -> Result<()> {
    let tried = begin(path).and_then(|(partial, _)| fs::remove_file(partial));
    tried.with_context(|| cannot_write(path))
}

/// Creates or replaces the file at `path` with what `contents` writes. On any error the old file
/// stays as it was.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // Write under another name, then rename: that replaces a file in one step.
    let (partial, file) = begin(path).with_context(|| cannot_write(path))?;
    let mut file = BufWriter::new(file);
    contents(&mut file)
        .and_then(|()| file.into_inner()?.sync_all())
        .and_then(|()| fs::rename(&partial, path))
        .inspect_err(|_| drop(fs::remove_file(&partial)))
        .with_context(|| cannot_write(path))
}

/// Whether both paths lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// Makes a new file beside `path`, if what is at `path` may be replaced.
fn begin(path: &Path) -> io::Result<(PathBuf, File)> {
    match path.metadata() {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        _ => {}
    }
    let random = RandomState::new().hash_one(path);
    let partial = path.with_added_extension(format!("{random:x}.partial"));
    File::create_new(&partial).map(|file| (partial, file))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.map");
        write(&path, |out| out.write_all(b"older")).unwrap();
        write(&path, |out| out.write_all(b"old")).unwrap();
        prepare(folder.path(), &["a.map", "b.map"]).unwrap();

        let failure = write(&path, |out| {
            out.write_all(&[0; 100_000])?;
            assert_eq!(fs::read(&path)?, b"old");
            Err(io::Error::other("the disk is full"))
        });
        assert!(format!("{:#}", failure.unwrap_err()).ends_with("a.map: the disk is full"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_read_only_file_is_not_replaced() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut permissions = file.as_file().metadata().unwrap().permissions();
        permissions.set_readonly(true);
        file.as_file().set_permissions(permissions).unwrap();
        let refusal = write(file.path(), |out| out.write_all(b"new")).unwrap_err();
        assert_eq!(refusal.root_cause().to_string(), "it is read-only");
    }
}
