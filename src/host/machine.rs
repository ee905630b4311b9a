//! What the operating system says of the clock, the cores and the memory.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// Assumed where the system does not say.
const UNKNOWN_MEMORY: u64 = if usize::BITS < 64 { 2 << 30 } else { 8 << 30 };

/// The time since the first call. `Instant` panics in WebAssembly without an operating system.
pub(super) fn now() -> Option<Duration> {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    (!cfg!(all(target_family = "wasm", target_os = "unknown"))).then(|| START.elapsed())
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Three quarters of the least of the machine's memory, the container's, and the address space that is left.
pub(super) fn default_memory() -> u64 {
    let machine = field("/proc/meminfo", "MemTotal:").map(|kib| kib << 10);
    let address_space = field("/proc/self/limits", "Max address space")
        .map(|limit| limit.saturating_sub(field("/proc/self/status", "VmSize:").unwrap_or(0) << 10));
    [container(), address_space].into_iter().flatten().fold(machine.unwrap_or(UNKNOWN_MEMORY), u64::min) / 4 * 3
}

/// The number after `label` in a file; none for `max` or `unlimited`.
fn field(file: impl AsRef<Path>, label: &str) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The tightest limit of this process's control group and those above it, in either version of the interface.
fn container() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        Path::new(group).ancestors().filter_map(|group| field(Path::new(root).join(group).join(file), "")).min()
    };
    groups.lines().filter_map(limit).min()
}
