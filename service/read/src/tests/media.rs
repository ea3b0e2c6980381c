use super::read;
use crate::Format;

#[test]
fn a_recording_gives_its_tags() {
    let content = read(include_bytes!("fixtures/talk.mp3"), "");
    assert_eq!(content.format, Format::Audio);
    assert_eq!(
        content.text,
        "Title: Tides\nArtist: Harbour Choir\nRecorded: 2025-03-04"
    );
    assert_eq!(content.metadata.date, "2025-03-04".parse().ok());
}

#[test]
fn a_film_gives_when_it_was_taken() {
    let content = read(include_bytes!("fixtures/clip.mp4"), "");
    assert_eq!(content.format, Format::Video);
    assert_eq!(content.metadata.moment, "2025-03-04T12:00:00Z".parse().ok());
}
