//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// REQUIRE_AVX2 jumps to the label portable unless the CPU has the instructions.
#define REQUIRE_AVX2 \
	CMPB ·Vectorized(SB), $0 \
	JEQ  portable

// func Find(ids *Window, count, sortedCount int, id ID) int
//
// Compares 32 IDs at once, and masks the matches by the length.
TEXT ·Find(SB), NOSPLIT, $0-40
	REQUIRE_AVX2
	MOVQ         ids+0(FP), AX
	MOVQ         count+8(FP), SI
	VBROADCASTSS id+24(FP), Y0
	VPCMPEQD     (AX), Y0, Y1
	VPCMPEQD     32(AX), Y0, Y2
	VPCMPEQD     64(AX), Y0, Y3
	VPCMPEQD     96(AX), Y0, Y4
	VPACKSSDW    Y2, Y1, Y1
	VPACKSSDW    Y4, Y3, Y3
	VPACKSSWB    Y3, Y1, Y1
	VMOVDQU      packOrder<>(SB), Y2
	VPERMD       Y1, Y2, Y1
	VPMOVMSKB    Y1, AX
	BZHIL        SI, AX, AX
	MOVQ         $-1, BX
	TZCNTL       AX, AX
	CMOVQCS      BX, AX
	MOVQ         AX, ret+32(FP)
	VZEROUPPER
	RET

portable:
	JMP ·findPortable(SB)

// packOrder undoes the interleaving of 128-bit lanes by two pack instructions.
DATA  packOrder<>+0(SB)/8, $0x0000000400000000
DATA  packOrder<>+8(SB)/8, $0x0000000500000001
DATA  packOrder<>+16(SB)/8, $0x0000000600000002
DATA  packOrder<>+24(SB)/8, $0x0000000700000003
GLOBL packOrder<>(SB), RODATA|NOPTR, $32

// SIGN_MASK sets AX to the sign bits of the 20 lanes of a, b and c. It clobbers BX and DX.
#define SIGN_MASK(a, b, c) \
	VMOVMSKPS a, AX \
	VMOVMSKPS b, BX \
	VMOVMSKPS c, DX \
	SHLL      $8, BX \
	SHLL      $16, DX \
	ORL       BX, AX \
	ORL       DX, AX

// COPY_RANGE copies 20 IDs from sorted[R8:] to DI.
#define COPY_RANGE \
	VMOVDQU (SI)(R8*4), Y4 \
	VMOVDQU 32(SI)(R8*4), Y5 \
	VMOVDQU 64(SI)(R8*4), X6 \
	VMOVDQU Y4, (DI) \
	VMOVDQU Y5, 32(DI) \
	VMOVDQU X6, 64(DI)

// func CopyClosest(out, sorted *Window, count, length int, target ID)
//
// R8 and R9 are the start and length of the remaining range of sorted, and R10 is
// the number of IDs still to select from it.
TEXT ·CopyClosest(SB), NOSPLIT, $0-36
	REQUIRE_AVX2
	MOVQ  out+0(FP), DI
	MOVQ  sorted+8(FP), SI
	MOVQ  count+16(FP), R10
	MOVQ  length+24(FP), R9
	XORL  R8, R8
	CMPQ  R10, R9
	JEQ   done
	TESTQ R10, R10
	JEQ   done

	MOVL    target+32(FP), R11
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VMOVDQU 64(SI), X2

split:
	// CX is the length of the prefix that the range shares.
	LEAQ (R8)(R9*1), DX
	MOVL (SI)(R8*4), CX
	XORL -4(SI)(DX*4), CX
	BSRL CX, CX
	XORL $31, CX

	// The next bit splits it into a lower half (R8, R9) and an upper half (BX, AX).
	VMOVD   CX, X3
	VPSLLD  X3, Y0, Y4
	VPSLLD  X3, Y1, Y5
	VPSLLD  X3, X2, X6
	SIGN_MASK(Y4, Y5, X6)
	SHRXL   R8, AX, AX
	BZHIL   R9, AX, AX
	POPCNTL AX, AX
	SUBQ    AX, R9
	LEAQ    (R8)(R9*1), BX

	// Swap the halves if the target is in the upper one.
	SHLXL   CX, R11, DX
	TESTL   DX, DX
	MOVQ    R8, R12
	MOVQ    R9, R13
	CMOVQMI BX, R8
	CMOVQMI AX, R9
	CMOVQMI R12, BX
	CMOVQMI R13, AX

	// Keep the copy of the near half, and continue in the far one, if it is too short.
	COPY_RANGE
	XORL    DX, DX
	CMPQ    R9, R10
	CMOVQLT R9, DX
	CMOVQLT BX, R8
	CMOVQLT AX, R9
	LEAQ    (DI)(DX*4), DI
	SUBQ    DX, R10
	CMPQ    R10, R9
	JLT     split

done:
	COPY_RANGE
	VZEROUPPER
	RET

portable:
	JMP ·copyClosestPortable(SB)

// REDUCE sets every lane of v to the result of operation over all its lanes.
#define REDUCE(operation, v, temporary) \
	VPERM2I128 $1, v, v, temporary \
	operation  temporary, v, v \
	VPSHUFD    $0x4e, v, temporary \
	operation  temporary, v, v \
	VPSHUFD    $0xb1, v, temporary \
	operation  temporary, v, v

// MARK_PRESENT marks, in Y3 to Y5, the lanes of Y0 to Y2 that equal the ID at offset(AX).
#define MARK_PRESENT(offset) \
	VPBROADCASTD offset(AX), Y6 \
	VPCMPEQD     Y6, Y0, Y7 \
	VPCMPEQD     Y6, Y1, Y8 \
	VPCMPEQD     Y6, Y2, Y9 \
	VPOR         Y7, Y3, Y3 \
	VPOR         Y8, Y4, Y4 \
	VPOR         Y9, Y5, Y5

// APPEND_LANES appends the lanes of v that the low byte of AX selects, and shifts it out.
#define APPEND_LANES(v) \
	MOVBLZX   AX, BX \
	VPMOVZXBD (R8)(BX*8), Y7 \
	VPERMD    v, Y7, Y7 \
	VMOVDQU   Y7, (DI)(CX*4) \
	POPCNTL   BX, BX \
	ADDQ      BX, CX \
	SHRL      $8, AX

// func AppendMissing(set, ids []ID, mask ID) (length int)
TEXT ·AppendMissing(SB), NOSPLIT, $0-64
	REQUIRE_AVX2
	CMPQ ids_len+32(FP), $const_MaxVectorLength
	JGT  portable
	CMPQ ids_cap+40(FP), $const_MaxVectorLength
	JLT  portable
	MOVQ set_len+8(FP), CX
	LEAQ const_Padding(CX), AX
	CMPQ set_cap+16(FP), AX
	JLT  portable
	JCXZQ portable
	JMP  appendMissingAVX2<>(SB)

portable:
	JMP ·appendMissingPortable(SB)

// Compares all 20 IDs with each element of the set that is not greater than all of
// them. The frame buffers those elements, and is flushed when it has 128.
TEXT appendMissingAVX2<>(SB), NOSPLIT, $576-64
	MOVQ         set_base+0(FP), DI
	MOVQ         ids_base+24(FP), BX
	VBROADCASTSS mask+48(FP), Y6
	VPXOR        (BX), Y6, Y0
	VPXOR        32(BX), Y6, Y1
	VPXOR        64(BX), X6, X2
	VPXOR        Y3, Y3, Y3
	VPXOR        Y4, Y4, Y4
	VPXOR        Y5, Y5, Y5
	VPMAXUD      Y0, Y1, Y10
	VPMAXUD      Y2, Y10, Y10
	REDUCE(VPMAXUD, Y10, Y6)

	// Pad the set to a multiple of eight with its first element.
	LEAQ         (DI)(CX*4), R9
	VPBROADCASTD (DI), Y11
	VMOVDQU      Y11, (R9)
	MOVQ         DI, SI
	LEAQ         ·compressTable(SB), R8

refill:
	XORL DX, DX

filter:
	VMOVDQU   (SI), Y6
	VPMAXUD   Y6, Y10, Y7
	VPCMPEQD  Y7, Y10, Y7
	VMOVMSKPS Y7, BX
	VPMOVZXBD (R8)(BX*8), Y7
	VPERMD    Y6, Y7, Y7
	VMOVDQU   Y7, (SP)(DX*4)
	POPCNTL   BX, BX
	ADDQ      BX, DX
	ADDQ      $32, SI
	CMPQ      DX, $128
	JAE       flush
	CMPQ      SI, R9
	JB        filter

flush:
	LEAQ    (SP)(DX*4), DX
	VMOVDQU Y11, (DX)
	MOVQ    SP, AX

compare:
	MARK_PRESENT(0)
	MARK_PRESENT(4)
	MARK_PRESENT(8)
	MARK_PRESENT(12)
	MARK_PRESENT(16)
	MARK_PRESENT(20)
	MARK_PRESENT(24)
	MARK_PRESENT(28)
	ADDQ $32, AX
	CMPQ AX, DX
	JB   compare
	CMPQ SI, R9
	JB   refill

	MOVQ ids_len+32(FP), SI
	SIGN_MASK(Y3, Y4, X5)
	NOTL  AX
	BZHIL SI, AX, AX
	APPEND_LANES(Y0)
	APPEND_LANES(Y1)
	APPEND_LANES(Y2)
	MOVQ  CX, length+56(FP)
	VZEROUPPER
	RET

// func FindMin(ids []ID) int
//
// Y0 is the minimum of each lane, and Y1 the index of the vector that it came
// from. The loop runs backwards, so the first vector may overlap the second.
TEXT ·FindMin(SB), NOSPLIT, $0-32
	REQUIRE_AVX2
	MOVQ ids_len+8(FP), CX
	SUBQ $8, CX
	JLT  portable

	MOVQ         ids_base+0(FP), SI
	VMOVDQU      (SI), Y0
	VPXOR        Y1, Y1, Y1
	VMOVD        CX, X2
	VPBROADCASTD X2, Y2
	VPCMPEQD     Y3, Y3, Y3
	VPSLLD       $3, Y3, Y3

scan:
	VMOVDQU   (SI)(CX*4), Y4
	VPMINUD   Y4, Y0, Y0
	VPCMPEQD  Y4, Y0, Y4
	VBLENDVPS Y4, Y2, Y1, Y1
	VPADDD    Y3, Y2, Y2
	SUBQ      $8, CX
	JGT       scan

	VMOVDQU    Y0, Y3
	REDUCE(VPMINUD, Y3, Y4)
	VPCMPEQD   Y3, Y0, Y3
	VMOVMSKPS  Y3, AX
	TZCNTL     AX, AX
	VMOVD      AX, X3
	VPERMD     Y1, Y3, Y1
	VMOVD      X1, BX
	ADDL       BX, AX
	MOVQ       AX, ret+24(FP)
	VZEROUPPER
	RET

portable:
	JMP ·findMinPortable(SB)

// func CountLess(ids []ID, flags []uint8, mask uint8, bound ID) (count int)
TEXT ·CountLess(SB), NOSPLIT, $0-64
	REQUIRE_AVX2
	MOVQ ids_len+8(FP), CX
	LEAQ 8(CX), AX
	CMPQ ids_cap+16(FP), AX
	JLT  portable
	CMPQ flags_cap+40(FP), AX
	JLT  portable

	MOVQ         ids_base+0(FP), SI
	MOVQ         flags_base+24(FP), DI
	MOVBLZX      mask+48(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	VBROADCASTSS bound+52(FP), Y1
	VPXOR        Y2, Y2, Y2
	XORL         R8, R8
	XORL         BX, BX

scan:
	// BX is the mask of the counted lanes of the previous vector.
	POPCNTL   BX, BX
	ADDQ      BX, R8
	VPMOVZXBD (DI), Y3
	VPAND     Y0, Y3, Y3
	VPCMPEQD  Y2, Y3, Y3
	VPMINUD   (SI), Y1, Y4
	VPCMPEQD  Y1, Y4, Y4
	VPOR      Y3, Y4, Y4
	VMOVMSKPS Y4, BX
	XORL      $0xff, BX
	ADDQ      $32, SI
	ADDQ      $8, DI
	SUBQ      $8, CX
	JGT       scan

	ADDQ    $8, CX
	BZHIL   CX, BX, BX
	POPCNTL BX, BX
	ADDQ    BX, R8
	MOVQ    R8, count+56(FP)
	VZEROUPPER
	RET

portable:
	JMP ·countLessPortable(SB)

// COUNT_SMALLER adds to counts the lanes of v that are greater than those of Y8.
#define COUNT_SMALLER(v, counts) \
	VPCMPGTD Y8, v, Y9 \
	VPSUBD   Y9, counts, counts

// func Sort(ids []ID)
//
// The index of an ID is the number of smaller ones. This needs no branch on the
// data. The spare capacity holds a copy of the input, and the indexes.
TEXT ·Sort(SB), NOSPLIT, $0-24
	REQUIRE_AVX2
	MOVQ ids_len+8(FP), CX
	LEAQ -1(CX), AX
	CMPQ AX, $32
	JAE  portable
	CMPQ ids_cap+16(FP), $const_SortCapacity
	JLT  portable

	// Flipping the sign bit turns the signed comparison into an unsigned one.
	MOVQ     ids_base+0(FP), SI
	VPCMPEQD Y10, Y10, Y10
	VPSLLD   $31, Y10, Y10
	VPXOR    (SI), Y10, Y0
	VPXOR    32(SI), Y10, Y1
	VPXOR    64(SI), Y10, Y2
	VPXOR    96(SI), Y10, Y3
	VMOVDQU  Y0, 128(SI)
	VMOVDQU  Y1, 160(SI)
	VMOVDQU  Y2, 192(SI)
	VMOVDQU  Y3, 224(SI)
	VPXOR    Y4, Y4, Y4
	VPXOR    Y5, Y5, Y5
	VPXOR    Y6, Y6, Y6
	VPXOR    Y7, Y7, Y7

rank:
	VPBROADCASTD 128(SI)(AX*4), Y8
	COUNT_SMALLER(Y0, Y4)
	COUNT_SMALLER(Y1, Y5)
	COUNT_SMALLER(Y2, Y6)
	COUNT_SMALLER(Y3, Y7)
	DECQ         AX
	JGE          rank

	VMOVDQU Y4, 256(SI)
	VMOVDQU Y5, 288(SI)
	VMOVDQU Y6, 320(SI)
	VMOVDQU Y7, 352(SI)

scatter:
	MOVL 124(SI)(CX*4), AX
	MOVL 252(SI)(CX*4), BX
	XORL $0x80000000, AX
	MOVL AX, (SI)(BX*4)
	DECQ CX
	JNE  scatter
	VZEROUPPER
	RET

portable:
	JMP ·sortPortable(SB)
