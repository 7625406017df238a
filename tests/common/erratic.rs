//! A host that behaves as a browser can: few workers, work that ends in any order, and faults.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use fastrand::Rng;
use futures::channel::oneshot;
use logpane::api::{BlobId, Failure, FailureKind, Input, Span, Status};
use logpane::engine::{Host, MemoryHost, Unpacked};
use logpane::scan::{Job, Output};

pub struct ErraticHost {
    pub memory: MemoryHost,
    pub faults_in_thousand: Cell<u32>,
    random: RefCell<Rng>,
    under_way: RefCell<Vec<oneshot::Sender<()>>>,
    pool: Rc<Pool>,
    clock: Cell<f64>,
    unpacked: RefCell<BTreeSet<BlobId>>,
    released: RefCell<BTreeSet<BlobId>>,
}

/// Lends workers in order of asking.
#[derive(Default)]
struct Pool {
    lent: Cell<usize>,
    queue: RefCell<VecDeque<oneshot::Sender<Lease>>>,
}

/// A job keeps its worker until its future ends or is dropped.
struct Lease(Rc<Pool>);

impl Drop for Lease {
    fn drop(&mut self) {
        let next = self.0.queue.borrow_mut().pop_front();
        match next {
            Some(next) => _ = next.send(Self(self.0.clone())),
            None => self.0.lent.update(|lent| lent - 1),
        }
    }
}

impl ErraticHost {
    pub fn new(mut random: Rng) -> Self {
        let mut memory = MemoryHost::default();
        memory.workers = random.usize(1..4);
        let (faults_in_thousand, under_way, pool, clock, unpacked, released) = Default::default();
        Self { memory, faults_in_thousand, random: random.into(), under_way, pool, clock, unpacked, released }
    }

    async fn lease(&self) -> Lease {
        if self.pool.lent.get() < self.memory.workers {
            self.pool.lent.update(|lent| lent + 1);
            return Lease(self.pool.clone());
        }
        let (sender, turn) = oneshot::channel();
        self.pool.queue.borrow_mut().push_back(sender);
        turn.await.unwrap()
    }

    /// Ends one piece of work. Returns false if there is none.
    pub fn finish_one(&self) -> bool {
        let (mut under_way, mut random) = (self.under_way.borrow_mut(), self.random.borrow_mut());
        self.clock.update(|now| now + 80.0 * random.f64());
        let which = random.choice(0..under_way.len());
        which.map(|which| under_way.swap_remove(which).send(())).is_some()
    }

    async fn take_a_while(&self, spans: &[Span]) -> Result<(), Failure> {
        if spans.iter().any(|span| self.released.borrow().contains(&span.blob)) {
            return Err(Failure::superseded());
        }
        let (finish, finished) = oneshot::channel();
        self.under_way.borrow_mut().push(finish);
        finished.await.unwrap();
        let mut random = self.random.borrow_mut();
        let kind = random.choice([FailureKind::Changed, FailureKind::Read, FailureKind::Crash]).unwrap();
        if random.u32(..1000) < self.faults_in_thousand.get() { Err(Failure::new(kind, "Provoked.")) } else { Ok(()) }
    }
}

impl Host for ErraticHost {
    fn workers(&self) -> usize {
        self.memory.workers
    }

    fn now(&self) -> f64 {
        self.clock.get()
    }

    async fn read(&self, span: Span) -> Result<Vec<u8>, Failure> {
        self.take_a_while(&[span]).await?;
        self.memory.read(span).await
    }

    async fn run(&self, job: Job) -> Result<Output, Failure> {
        let _lease = self.lease().await;
        self.take_a_while(&job.spans().concat()).await?;
        self.memory.run(job).await
    }

    async fn unpack(
        &self,
        inputs: Vec<Input>,
        progress: &dyn Fn(logpane::engine::Unpacking),
    ) -> Result<Unpacked, Failure> {
        self.take_a_while(&[]).await?;
        self.unpacked.borrow_mut().extend(inputs.iter().map(|input| input.blob));
        self.memory.unpack(inputs, progress).await
    }

    fn keep_only(&self, blobs: &[BlobId]) {
        self.released.borrow_mut().extend(self.unpacked.borrow().iter().filter(|blob| !blobs.contains(blob)));
    }

    fn announce(&self, status: Status) {
        self.memory.announce(status);
    }
}
