//! Copies in flight between host and device: the host's side of them.
//!
//! A copy is in flight from its issue until the host has waited for it. Until then a download's
//! bytes are kept from the host, and an upload's source must not change.

use std::collections::BTreeMap;
use std::ops::Range;
use std::slice;

use warpsim::{Error, Kind, Party, Report, Rows, Turn};

use super::driver::Driver;
use super::ffi::Handle;

/// Past either limit the oldest copies complete unasked, as on a GPU they would have.
const MAX_TRANSFERS: usize = 256;
const MAX_BYTES: usize = 256 << 20;

/// Rows of host memory, which the program has promised are valid while a copy uses them.
#[derive(Clone, Copy)]
pub struct HostRows(Rows);

impl HostRows {
    /// # Safety
    /// The rows must stay valid until the copy that uses them is complete.
    pub unsafe fn new(rows: Rows) -> Self {
        Self(rows)
    }

    pub fn read(self) -> Vec<u8> {
        let mut packed = Vec::with_capacity(self.bytes());
        for Range { start, .. } in self.0.each() {
            // SAFETY: valid by the promise in `new`.
            let row = unsafe { slice::from_raw_parts(start as *const u8, self.0.width) };
            packed.extend_from_slice(row);
        }
        packed
    }

    pub fn write(self, packed: &[u8]) {
        for (Range { start, .. }, row) in self.0.each().zip(packed.chunks(self.0.width)) {
            // SAFETY: valid by the promise in `new`, and `row` is no longer than a row.
            unsafe { (start as *mut u8).copy_from_nonoverlapping(row.as_ptr(), row.len()) };
        }
    }

    fn bytes(self) -> usize {
        self.0.bytes()
    }

    /// Exact, so that two streams may copy different columns of one matrix.
    fn overlaps(self, other: Self) -> bool {
        let touches = |addresses| other.0.overlap(addresses).is_some();
        touches(self.0.extent()) && self.0.each().any(touches)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Upload,
    Download,
}

/// Grows with the order of issue.
pub type TransferId = u64;

struct Transfer {
    context: Handle,
    turn: Turn,
    direction: Direction,
    host: HostRows,
    /// What an upload found in host memory, or what a download will put there.
    bytes: Option<Vec<u8>>,
    has_run: bool,
}

#[derive(Default)]
pub struct Transfers {
    in_flight: BTreeMap<TransferId, Transfer>,
    issued: TransferId,
    bytes: usize,
    abandoned: bool,
}

impl Transfers {
    pub fn start(
        &mut self,
        context: Handle,
        turn: &Turn,
        direction: Direction,
        host: HostRows,
        callback_comes_first: bool,
    ) -> TransferId {
        // A source that earlier work may yet fill is read when the upload runs.
        let source_is_final = direction == Direction::Upload
            && !callback_comes_first
            && self.sharing(direction, host).next().is_none();
        let transfer = Transfer {
            context,
            turn: turn.clone(),
            direction,
            host,
            bytes: source_is_final.then(|| host.read()),
            has_run: false,
        };
        self.issued += 1;
        self.bytes += host.bytes();
        self.in_flight.insert(self.issued, transfer);
        self.issued
    }

    /// Reports a copy in flight that uses the same host bytes as a new one, in no fixed order.
    pub fn conflict(&self, turn: &Turn, direction: Direction, host: HostRows) -> Option<Report> {
        let mut sharing = self.sharing(direction, host);
        let earlier = sharing.find(|earlier| !turn.clock.covers(&earlier.turn.clock))?;
        Some(Report {
            kind: Kind::Stream,
            headline: "two copies use the same host memory, and nothing orders them".into(),
            parties: vec![
                party(earlier.direction, earlier.host, &earlier.turn),
                party(direction, host, turn),
            ],
            notes: Vec::new(),
            help: "put both copies on one stream, or make the second wait for an event \
                   recorded after the first"
                .into(),
        })
    }

    /// One copy is never too many, however large.
    pub fn is_full(&self) -> bool {
        let count = self.in_flight.len();
        count > MAX_TRANSFERS || (count > 1 && self.bytes > MAX_BYTES)
    }

    /// From now on host memory is neither read nor written.
    pub fn abandon_host_memory(&mut self) {
        self.abandoned = true;
    }

    /// The copies that share bytes with a new one, where at least one of the two writes them.
    fn sharing(&self, direction: Direction, host: HostRows) -> impl Iterator<Item = &Transfer> {
        self.in_flight.values().filter(move |other| {
            [direction, other.direction].contains(&Direction::Download) && host.overlaps(other.host)
        })
    }
}

impl Driver {
    pub(super) fn run_upload(
        &mut self,
        turn: &Turn,
        to: Rows,
        id: TransferId,
    ) -> Result<(), Error> {
        let upload = self.transfers.in_flight.get(&id);
        if upload.is_some_and(|upload| upload.bytes.is_none()) {
            self.complete_transfers(|other, at| other < id && turn.clock.covers(&at.clock));
        }
        let Some(upload) = self.transfers.in_flight.get_mut(&id) else {
            return Ok(());
        };
        upload.has_run = true;
        let bytes = upload.bytes.get_or_insert_with(|| {
            if self.transfers.abandoned { vec![0; upload.host.bytes()] } else { upload.host.read() }
        });
        self.device.write(turn, to, bytes)
    }

    pub(super) fn run_download(
        &mut self,
        turn: &Turn,
        from: Rows,
        id: TransferId,
    ) -> Result<(), Error> {
        let Some(download) = self.transfers.in_flight.get_mut(&id) else {
            return Ok(());
        };
        download.has_run = true;
        let bytes = download.bytes.insert(vec![0; download.host.bytes()]);
        self.device.read(turn, from, bytes)
    }

    /// Completes the chosen copies in issue order. They have run, unless their context faulted.
    pub(super) fn complete_transfers(&mut self, chosen: impl Fn(TransferId, &Turn) -> bool) {
        let in_flight = &mut self.transfers.in_flight;
        let chosen = in_flight.extract_if(.., |&id, transfer| chosen(id, &transfer.turn));
        for (_, transfer) in chosen.collect::<Vec<_>>() {
            self.complete(transfer);
        }
    }

    pub(super) fn complete_oldest_transfers(&mut self) {
        while self.transfers.is_full() {
            let mut in_flight = self.transfers.in_flight.iter();
            let oldest = in_flight.find(|(_, transfer)| transfer.has_run);
            let Some((&oldest, _)) = oldest else { return };
            self.complete_transfers(|id, _| id == oldest);
        }
    }

    /// Forgets the copies that use host memory which is about to be freed.
    pub(super) fn drop_transfers_in(&mut self, freed: Rows) {
        let in_flight = &mut self.transfers.in_flight;
        for (_, dropped) in in_flight.extract_if(.., |_, it| it.host.overlaps(HostRows(freed))) {
            self.transfers.bytes -= dropped.host.bytes();
        }
    }

    fn complete(&mut self, transfer: Transfer) {
        self.transfers.bytes -= transfer.host.bytes();
        if self.transfers.abandoned || self.check_health(transfer.context).is_err() {
            return;
        }
        let Some(bytes) = &transfer.bytes else { return };
        match transfer.direction {
            Direction::Download => transfer.host.write(bytes),
            Direction::Upload => {
                let now = transfer.host.read();
                if now != *bytes {
                    let same = now.iter().zip(bytes).take_while(|(a, b)| a == b).count();
                    self.report(transfer.context, vec![source_changed(&transfer, same)]);
                }
            }
        }
    }
}

fn source_changed(upload: &Transfer, first_byte: usize) -> Report {
    let host = Party {
        action: "write".into(),
        who: format!("the host, first at byte {first_byte} of the copy"),
        place: None,
    };
    Report {
        kind: Kind::Stream,
        headline: "page-locked memory was changed while it was being uploaded".into(),
        parties: vec![party(upload.direction, upload.host, &upload.turn), host],
        notes: vec![
            "an asynchronous copy of page-locked memory returns before it has read it".into(),
        ],
        help: "synchronise the stream, or an event recorded after the copy, before you reuse \
               the buffer"
            .into(),
    }
}

fn party(direction: Direction, host: HostRows, turn: &Turn) -> Party {
    let (action, copy) = match direction {
        Direction::Upload => ("read", "from"),
        Direction::Download => ("write", "to"),
    };
    let (bytes, stream) = (host.bytes(), turn.stream);
    Party {
        action: action.into(),
        who: format!("a copy of {bytes} bytes {copy} the host, on stream {stream}"),
        place: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlap_agrees_with_a_byte_by_byte_check() {
        let mut shapes = Vec::new();
        for (address, width) in (0..8).flat_map(|a| (1..4).map(move |w| (a, w))) {
            for (height, gap) in (1..4).flat_map(|h| (0..4).map(move |g| (h, g))) {
                let rows = HostRows(Rows { address, width, height, pitch: width + gap });
                let bytes = rows.0.each().flatten();
                shapes.push((rows, bytes.map(|byte| 1u64 << byte).sum::<u64>()));
            }
        }
        for &(a, bytes_of_a) in &shapes {
            for &(b, bytes_of_b) in &shapes {
                assert_eq!(a.overlaps(b), bytes_of_a & bytes_of_b != 0);
            }
        }
    }
}
