//! Holds the folders, and what they share.

use std::{path::Path, sync::Arc};

use dz_core::{Engine, Settings};
use dz_types::{Cause, Result};
use tokio::sync::watch;

use crate::{
    Event, Service, Watch,
    folder::{Voice, Watched},
    queue::Queue,
};

/// Any number of watched folders, over one set of models and one queue.
pub struct Daemon {
    engine: Engine,
    voice: Arc<Voice>,
    queue: Arc<Queue>,
    changes: watch::Sender<()>,
}

impl Daemon {
    /// One with no folder yet. `listener` hears each event from any thread, with its folder. Those of the models have none.
    pub fn new(
        settings: Settings,
        listener: impl Fn(Option<&Path>, Event) + Send + Sync + 'static,
    ) -> Self {
        dz_os::process::limit_free_memory();
        let (voice, queue) = (Arc::new(Voice::new(Box::new(listener))), Queue::start());
        let (speaker, listed) = (voice.clone(), Arc::downgrade(&queue));
        let engine = Engine::new(settings, move |event| {
            // A download holds up every folder.
            let folders = listed.upgrade().map(|queue| queue.folders());
            folders
                .iter()
                .flatten()
                .for_each(|folder| folder.board.show_progress(event));
            speaker.tell(None, Event::Core(event));
        });
        Self {
            engine,
            voice,
            queue,
            changes: watch::Sender::default(),
        }
    }

    /// Starts to watch `folder`. Returns once it has noted which files were already there.
    pub fn watch(&self, folder: &Path, watch: Watch) -> Result<Service> {
        if self.is_stopped() {
            return Err(Cause::Refused.error("dz is stopping"));
        }
        let watched = Arc::new(Watched::new(
            &self.engine,
            &self.voice,
            self.queue.bell(),
            self.changes.clone(),
            folder,
            watch,
        )?);
        let service = Service::start(watched.clone())?;
        self.queue.add(watched);
        Ok(service)
    }

    /// Waits for the folder's move in hand, and watches it no more.
    pub(crate) fn unwatch(&self, service: &Service) {
        self.queue.remove(service.watched());
        service.watched().stop();
    }

    /// The same for all folders, for good.
    pub(crate) fn stop(&self) {
        self.queue.stop().iter().for_each(|folder| folder.stop());
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.queue.is_stopped()
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(crate) fn tell(&self, event: Event) {
        self.voice.tell(None, event);
    }

    /// Fires whenever the state of any folder, or the list of them, may have changed.
    pub(crate) fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub(crate) fn show_change(&self) {
        self.changes.send_replace(());
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.stop();
    }
}
