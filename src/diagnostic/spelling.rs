//! "Did you mean".

/// The known word that `word` is most likely a slip for, as reports suggest it.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = word.chars().count();
    if length > 64 {
        return None;
    }
    let lower = word.to_lowercase();
    let allowed = length.div_ceil(3).min(length.saturating_sub(1));
    known
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len() <= 256)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
