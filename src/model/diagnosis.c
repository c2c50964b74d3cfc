#include "model/diagnosis.h"

static const char *const names[] = {"possible", "likely", "confirmed"};

const char *dl_confidence_name(dl_confidence confidence)
{
    return names[confidence];
}

dl_confidence dl_confidence_named(dl_str name)
{
    for (size_t i = 0; i < DL_COUNT(names); i++)
        if (dl_equal(dl_cstr(names[i]), name))
            return (dl_confidence)i;
    return DL_POSSIBLE;
}
