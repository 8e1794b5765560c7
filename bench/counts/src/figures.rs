//! The counts of every pattern on one device, and their CSV file.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

/// The counts that are compared: the simulator's name for each, and Nsight Compute's.
#[rustfmt::skip]
pub const COUNTS: [(&str, &str); 8] = [
    ("global_load_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"),
    ("global_load_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"),
    ("global_store_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"),
    ("global_store_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"),
    ("shared_load_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"),
    ("shared_load_conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum"),
    ("shared_store_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"),
    ("shared_store_conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum"),
];

/// By kernel, and then by the simulator's name for the count.
#[derive(Default)]
pub struct Figures(BTreeMap<String, BTreeMap<String, u64>>);

impl Figures {
    pub fn set(&mut self, kernel: &str, count: &str, value: u64) {
        let counts = self.0.entry(kernel.into()).or_default();
        counts.insert(count.into(), value);
    }

    pub fn get(&self, kernel: &str, count: &str) -> Result<u64> {
        let value = self.0.get(kernel).and_then(|counts| counts.get(count));
        let value = value.with_context(|| format!("{count} of `{kernel}` is not recorded"))?;
        Ok(*value)
    }

    /// Reads a row for each kernel, under a header. Lines that start with `#` are comments.
    pub fn from_csv(text: &str) -> Result<Self> {
        let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes());
        let (header, mut figures) = (reader.headers()?.clone(), Self::default());
        for row in reader.records() {
            let row = row?;
            for (count, value) in header.iter().zip(&row).skip(1) {
                figures.set(&row[0], count, value.parse()?);
            }
        }
        Ok(figures)
    }

    pub fn to_csv(&self) -> Result<String> {
        let counts = COUNTS.map(|(count, _)| count);
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(["kernel"].into_iter().chain(counts))?;
        for kernel in self.0.keys() {
            let values = counts.iter().map(|count| self.get(kernel, count));
            writer.serialize((kernel, values.collect::<Result<Vec<_>>>()?))?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }
}
