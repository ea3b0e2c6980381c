//! The pipeline behind every Dropzone Zero front end.
