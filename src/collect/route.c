#include "collect/route.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { ATTEMPTS = 10 };

typedef struct candidate {
    dl_volume volume;
    uint64_t key;
    bool doubtful, finished;
    const struct candidate *copy_of;
    size_t needed_until;
} candidate;

typedef struct {
    dl_route *route;
    const dl_mark *mark;
    candidate live;
    dl_str live_head; /* as it is after the others were opened, when it may have grown */
    DL_LIST(candidate) rotated;
    dl_error *denied; /* why a volume that may be the mark's could not be opened */
} survey;

static int open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not hang us */
}

static void add_key(dl_buf *keys, uint64_t key)
{
    dl_add_hex64(keys, key);
    dl_add_char(keys, ' ');
}

static bool is_finished(const survey *s, uint64_t key)
{
    dl_buf word = {&s->route->arena};
    add_key(&word, key);
    const dl_buf *keys = &s->mark->finished;
    return keys->size > 0 && dl_contains((dl_str){keys->data, keys->size}, dl_text(&word));
}

static bool opens_as_marked(const dl_volume *volume, const dl_mark *mark)
{
    size_t size = (size_t)mark->opening_size;
    return size > 0 && volume->head.size >= size &&
           dl_hash(dl_slice(volume->head, 0, size), 0) == mark->opening;
}

/* Leaves the volume at `offset`. DL_NULL if it is shorter. */
static dl_str text_before(dl_arena *arena, dl_volume *volume, int64_t offset)
{
    size_t size = dl_min((size_t)offset, DL_MARK_BEHIND);
    dl_buf text = {arena};
    dl_error ignored;
    bool more = dl_volume_seek(volume, offset - (int64_t)size);
    for (size_t before = SIZE_MAX; more && text.size < size && text.size != before;) {
        before = text.size;
        more = dl_volume_read(volume, &text, size - text.size, &ignored);
    }
    return text.size == size ? dl_text(&text) : DL_NULL;
}

typedef enum { ELSEWHERE, CUT_SHORT, HERE } finding;

static finding look_for_mark(survey *s, dl_volume *volume)
{
    if (!opens_as_marked(volume, s->mark))
        return ELSEWHERE;
    s->route->behind = text_before(&s->route->arena, volume, s->mark->offset);
    if (s->route->behind.data == NULL)
        return CUT_SHORT;
    return dl_hash(s->route->behind, 0) == s->mark->behind ? HERE : ELSEWHERE;
}

/* While gzip is at work, its output is unreadable and its input is still there. */
static bool is_being_compressed(dl_arena *arena, const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension != NULL && extension[1] >= 'a' &&
           access(dl_copy(arena, (dl_str){path, (size_t)(extension - path)}).data, F_OK) == 0;
}

static void note_unreadable(survey *s, const dl_rotated *file, bool denied, const dl_error *why)
{
    dl_arena *arena = &s->route->arena;
    if (file->doubtful || is_being_compressed(arena, file->path))
        return;
    uint64_t key = (uint64_t)dl_modified(&file->file) ^ (uint64_t)file->file.st_size;
    *DL_PUSH(arena, s->route->waypoints) = (dl_waypoint){key};
    if (is_finished(s, key))
        return;
    *DL_PUSH(arena, s->route->warnings) = dl_copy(arena, dl_cstr(why->message));
    if (denied)
        *(s->denied = DL_NEW(arena, dl_error)) = *why;
}

static void add_candidate(survey *s, const dl_rotated *file, int fd)
{
    candidate found = {.doubtful = file->doubtful};
    dl_error why;
    if (!dl_volume_open(&found.volume, &s->route->arena, file->path, fd, &why)) {
        note_unreadable(s, file, fd < 0, &why);
        return;
    }
    found.key = dl_hash(found.volume.head, 0);
    found.finished = is_finished(s, found.key) || found.volume.head.size == 0;
    /* Years of old volumes must not use up the descriptors. */
    if (found.finished)
        dl_volume_close(&found.volume);
    *DL_PUSH(&s->route->arena, s->rotated) = found;
}

/* Whether `b` holds all that `a` does, and is the better one to read. */
static bool is_copy(const candidate *a, const candidate *b)
{
    const dl_volume *x = &a->volume, *y = &b->volume;
    if (b->doubtful || b->finished || !dl_starts(y->head, x->head))
        return false;
    if (x->head.size != y->head.size || x->encoded != y->encoded)
        return x->head.size != y->head.size || x->encoded;
    return x->file.st_size != y->file.st_size ? x->file.st_size < y->file.st_size : a < b;
}

/* Rotation copies and compresses, so for a while it shows one volume under two names. */
static void find_copies(survey *s)
{
    DL_EACH (one, s->rotated) {
        if (one->volume.fd >= 0 && dl_starts(s->live_head, one->volume.head))
            one->copy_of = &s->live;
        DL_EACH (other, s->rotated)
            if (one->volume.fd >= 0 && !one->copy_of && !one->doubtful && is_copy(one, other))
                one->copy_of = other;
    }
}

static void visit(survey *s, candidate *next)
{
    dl_route *route = s->route;
    if (next->volume.fd < 0 || next->volume.head.size == 0)
        return;
    *DL_PUSH(&route->arena, route->volumes) = next->volume;
    next->needed_until = route->volumes.count;
    next->volume = (dl_volume){.fd = -1};
    route->ends_live = next == &s->live;
}

/* NULL also for a copy that ends before the mark: the rest was read before it was truncated. */
static candidate *find_marked(survey *s)
{
    bool cut_short = false;
    for (int doubtful = 0; doubtful <= 1; doubtful++) {
        DL_EACH (one, s->rotated) {
            if (one->doubtful != doubtful || one->finished || one->copy_of != NULL)
                continue;
            finding found = look_for_mark(s, &one->volume);
            if (found == HERE)
                return one;
            if (found == CUT_SHORT && !one->doubtful)
                cut_short = one->finished = true;
        }
    }
    if (look_for_mark(s, &s->live.volume) == HERE)
        return &s->live;
    s->route->lost = s->mark->opening_size > 0 && !s->mark->spent && !cut_short;
    return NULL;
}

static void lay_out(survey *s)
{
    dl_route *route = s->route;
    find_copies(s);
    candidate *marked = find_marked(s);
    route->resumes = marked != NULL;
    if (marked != NULL)
        visit(s, marked);
    DL_EACH (one, s->rotated)
        if (marked != &s->live && !one->finished && !one->doubtful && one->copy_of == NULL)
            visit(s, one);
    visit(s, &s->live);
    DL_EACH (one, s->rotated) {
        const candidate *original = one;
        while (original->copy_of != NULL)
            original = original->copy_of;
        if (!one->doubtful)
            *DL_PUSH(&route->arena, route->waypoints) =
                (dl_waypoint){one->key, original->needed_until};
    }
}

static uint64_t listing_hash(dl_rotated_list files)
{
    uint64_t hash = 0;
    DL_EACH (file, files)
        if (!file->doubtful)
            hash = dl_hash(dl_cstr(file->path), hash ^ file->file.st_ino);
    return hash;
}

static dl_str present_head(dl_arena *arena, const dl_volume *volume)
{
    dl_volume again;
    dl_error ignored;
    if (volume->fd < 0 || !dl_volume_open(&again, arena, volume->path, dup(volume->fd), &ignored))
        return volume->head;
    dl_volume_close(&again);
    return again.head;
}

/* False if files were renamed meanwhile, so that one may have been overlooked. */
static bool survey_rotated(survey *s, const dl_series *series, int held)
{
    dl_arena *arena = &s->route->arena;
    dl_rotated_list files = dl_series_rotated(arena, series, s->mark->inode);
    DL_EACH (file, files)
        add_candidate(s, file, open_to_read(file->path));
    if (held >= 0)
        add_candidate(s, &(dl_rotated){series->path, .doubtful = true}, dup(held));
    s->route->surveyed = true;
    s->live_head = present_head(arena, &s->live.volume);
    struct stat live;
    bool exists = stat(series->path, &live) == 0;
    return listing_hash(files) == listing_hash(dl_series_rotated(arena, series, s->mark->inode)) &&
           exists == s->route->exists &&
           (!exists ||
            (dl_same_file(&live, &s->live.volume.file) && !dl_volume_truncated(&s->live.volume)));
}

/* A short text may be no more than a banner, which the next volume could repeat. */
static bool is_undisturbed(survey *s)
{
    return s->live.volume.file.st_ino == s->mark->inode && s->mark->offset >= DL_VOLUME_HEAD &&
           look_for_mark(s, &s->live.volume) == HERE;
}

/* The live file is opened first: once it has text, the volumes before it have stopped growing. */
static bool try_route(survey *s, const dl_series *series, int held, bool *steady, dl_error *err)
{
    dl_route *route = s->route;
    int fd = open_to_read(series->path);
    route->exists = fd >= 0 || errno != ENOENT;
    if (route->exists && !dl_volume_open(&s->live.volume, &route->arena, series->path, fd, err))
        return false;
    *steady = is_undisturbed(s) || survey_rotated(s, series, held);
    lay_out(s);
    if (!*steady || !route->lost || s->denied == NULL)
        return true;
    *err = *s->denied;
    return dl_hint(err, "it may hold what %s had not yet given; make it readable", series->path);
}

bool dl_route_open(dl_route *route, const dl_series *series, const dl_mark *mark, int held,
                   dl_error *err)
{
    *route = (dl_route){0};
    bool ok = true, steady = false;
    for (int attempt = 0; ok && !steady && attempt < ATTEMPTS; attempt++) {
        dl_route_close(route);
        survey s = {route, mark, .live.volume.fd = -1};
        ok = try_route(&s, series, held, &steady, err);
        dl_volume_close(&s.live.volume);
        DL_EACH (one, s.rotated)
            dl_volume_close(&one->volume);
    }
    if (ok && !steady)
        return dl_fail(err, "cannot follow %s: its files keep being renamed", series->path);
    for (size_t i = route->resumes; ok && i < route->volumes.count; i++)
        dl_volume_seek(&route->volumes.items[i], 0);
    return ok;
}

void dl_route_mark(const dl_route *route, size_t index, int64_t offset, dl_str behind,
                   dl_mark *mark)
{
    *mark = (dl_mark){.finished = mark->finished};
    if (route->surveyed)
        mark->finished.size = 0;
    DL_EACH (waypoint, route->waypoints)
        if (waypoint->needed_until <= index)
            add_key(&mark->finished, waypoint->key);
    if (index >= route->volumes.count)
        return;
    const dl_volume *volume = &route->volumes.items[index];
    dl_str opening = dl_slice(volume->head, 0, dl_min(volume->head.size, DL_MARK_OPENING));
    mark->opening_size = (int64_t)opening.size;
    mark->opening = dl_hash(opening, 0);
    mark->inode = volume->file.st_ino;
    mark->offset = offset;
    mark->behind =
        dl_hash(dl_after(behind, behind.size - dl_min((size_t)offset, DL_MARK_BEHIND)), 0);
}

void dl_route_close(dl_route *route)
{
    DL_EACH (volume, route->volumes)
        dl_volume_close(volume);
    dl_arena_free(&route->arena);
    *route = (dl_route){0};
}

bool dl_mark_end(const dl_series *series, dl_mark *mark, dl_error *err)
{
    dl_route route;
    bool ok = dl_route_open(&route, series, &(dl_mark){0}, -1, err);
    dl_volume *live = ok && route.ends_live ? DL_LAST(route.volumes) : NULL;
    int64_t end = live ? live->file.st_size - live->origin : 0;
    dl_str behind = live ? text_before(&route.arena, live, end) : DL_NULL;
    if (ok)
        dl_route_mark(&route, route.volumes.count - (behind.data != NULL), end, behind, mark);
    dl_route_close(&route);
    return ok;
}
